import type { AgentInfo } from '../../../protocol/contract/agents.ts';
import type { InboxItem, InboxKind } from '../../../protocol/inbox.ts';
import { type AgentState, EXIT_UNKNOWN, type Pane } from '../../../protocol/pane.ts';

export type Tone = 'quiet' | 'attention' | 'failure' | 'success';

export interface Status {
  kind: Exclude<AgentState, 'idle'> | 'exited' | 'paused';
  tone: Tone;
  label: string;
}

const TONES: Record<Exclude<AgentState, 'idle'>, Tone> = {
  unknown: 'quiet',
  working: 'quiet',
  blocked: 'attention',
  stalled: 'attention',
  failed: 'failure',
  done: 'success',
};

/** Null for an idle agent and for a program that reports nothing. */
export function statusOf({ exitCode, state, reason, paused, killedForMemory }: Pane): Status | null {
  if (paused && exitCode === null) return { kind: 'paused', tone: 'attention', label: 'paused' };
  if (killedForMemory && (!state || reason === 'crashed'))
    return { kind: 'failed', tone: 'failure', label: 'killed for memory' };
  if (exitCode === EXIT_UNKNOWN) return { kind: 'exited', tone: 'quiet', label: 'exited' };
  if (exitCode !== null) return { kind: 'exited', tone: exitCode ? 'failure' : 'quiet', label: `exit ${exitCode}` };
  if (state === null || state === 'idle') return null;
  const explained = reason && (state === 'blocked' || (state === 'failed' && reason !== 'error'));
  return { kind: state, tone: TONES[state], label: explained ? reason : state };
}

export const isAgent = ({ agent, state }: Pane): boolean => agent !== null || state !== null;

export const toneOfItem = ({ kind }: InboxItem) =>
  kind === 'done' ? 'success' : kind === 'failed' ? 'failure' : 'attention';

const HEADLINES: Record<InboxKind, string> = {
  permission: 'needs permission',
  question: 'has a question',
  auth: 'needs a sign-in',
  unsent: 'needs a look',
  mail: 'has written to you',
  interrupted: 'was interrupted',
  failed: 'failed',
  stalled: 'has stalled',
  done: 'is done',
};

/** What follows the pane's name in a sentence about an item. */
export function headlineOf({ kind, plan, resetsAt, task }: InboxItem): string {
  if (task) return 'failed to start';
  if (plan) return 'has a plan';
  return kind === 'failed' && resetsAt ? 'is out of quota' : HEADLINES[kind];
}

/** The agent's name, or else that of the pane's command. */
export function programOf(pane: Pane, agents: AgentInfo[] | null): string {
  const agent = pane.agent ?? pane.crashed;
  return agents?.find(({ id }) => id === agent)?.name ?? agent ?? pane.command[0]?.split('/').at(-1) ?? 'the shell';
}
