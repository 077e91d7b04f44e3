import * as z from 'zod';
import type { IndexStatus } from '../conversation.ts';
import { AGENTS, ANYONE } from './access.ts';
import { callerEnv, procedure } from './common.ts';

export interface QuotaWindow {
  label: string;
  /** From 0 to 1. */
  remaining: number;
  resetsAt: string | null;
}

export interface Quota {
  agent: string;
  name: string;
  /** `unknown` until the CLI has answered once. */
  status: 'unknown' | 'ok' | 'signed-out' | 'unavailable';
  plan: string | null;
  windows: QuotaWindow[];
  /** Why there are no figures, in the CLI's own words where it gave any. */
  reason: string | null;
  /** When it can work again, if one of its turns has run out of quota and that time is still to come. */
  exhaustedUntil: string | null;
  /** When the CLI last answered. */
  checkedAt: string | null;
  /** Why the last attempt failed. All else is then stale. */
  error: string | null;
}

export interface Tokens {
  /** Without what was read from or written to the cache. */
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** Null where the agent reports none. */
  costUsd: number | null;
  /** At list prices, or at those in the settings. Null if none of the tokens has a known price. */
  estimatedCostUsd: number | null;
  /** How many of the tokens the estimate leaves out, because their model has no known price. */
  unpricedTokens: number;
}

/** What one agent used on one day, in one workspace and task, with one model. */
export interface Use extends Tokens {
  /** As in 2027-01-31. */
  day: string;
  agent: string;
  /** The project's directory. Null if the log does not say. */
  workspace: string | null;
  /** Null outside a task, and for one that was removed. */
  task: { id: string; title: string } | null;
  /** Null for cost that is known only for a whole conversation. */
  model: string | null;
}

export const usage = {
  /** What is known of each agent that can be asked: installed, and not switched off. It asks none. */
  quotas: procedure<Quota[]>(ANYONE)({ env: callerEnv }),
  /** Asks the CLI, unless that was done lately. `refresh` is for a person's own request, which waits less. */
  quota: procedure<Quota>(AGENTS)({ agent: z.string(), refresh: z.boolean().default(false), env: callerEnv }),
  /** Asks each once in the server's life, so that a first look finds figures. For another machine it asks none. */
  warmUp: procedure(AGENTS)({}),
  /** For today and the days before it, in that time zone. */
  tokens: procedure<{ uses: Use[] } & Pick<IndexStatus, 'warnings' | 'notUnderstood' | 'progress'>>(ANYONE)({
    days: z.int().min(1).max(3660, 'At most 3,660 days can be shown.').default(30),
    timeZone: z.string().default('UTC'),
    wait: z.enum(['known', 'listed', 'indexed']).default('listed'),
    env: callerEnv,
  }),
};
