import * as z from 'zod';
import type { Pane } from '../pane.ts';
import { AGENTS, userOnly } from './access.ts';
import { pane, procedure } from './common.ts';

/** How a pane would come back. */
export interface Comeback {
  pane: string;
  name: string;
  label: string;
  cwd: string;
  /** Null for a shell. */
  agent: string | null;
  flags: string[];
  conversation: string | null;
  title: string | null;
  /** What the user should know, such as why it is not what it was. */
  notice: string | null;
}

export type Restored = Comeback & { error: string | null };

/** By default every pane that is `restorable`. */
const panes = z.array(pane).optional();

export const restore = {
  /** Changes nothing. */
  plan: procedure<Comeback[]>(AGENTS)({ panes }),
  /** Starts their agents and shells again, in the same panes. */
  run: procedure<Restored[]>(AGENTS)({ panes }),
  decline: procedure(userOnly('decline to restore a pane'))({ panes }),
  /** A new pane like one in the `closed` collection, by default the latest. */
  reopen: procedure<{ pane: Pane; notice: string | null }>(AGENTS)({ pane: pane.optional() }),
};
