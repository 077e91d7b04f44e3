// What every client calls a state, and how loudly it shows it.

import type { InboxItem } from '../protocol/inbox.ts';
import { type AgentState, EXIT_UNKNOWN, type Pane, type StateReason } from '../protocol/pane.ts';

const TONES = {
  running: 'quiet',
  unknown: 'quiet',
  idle: 'quiet',
  working: 'busy',
  blocked: 'attention',
  stalled: 'attention',
  done: 'success',
  failed: 'failure',
  paused: 'quiet',
  asleep: 'quiet',
  restorable: 'attention',
  exited: 'quiet',
  lost: 'failure',
} as const satisfies Record<AgentState, string> & Record<string, string>;

export type Tone = (typeof TONES)[keyof typeof TONES];

export interface Status {
  kind: keyof typeof TONES;
  tone: Tone;
  /** As in `blocked` or `exited 3`. */
  word: string;
  reason: StateReason | null;
}

const status = (kind: Status['kind'], more?: Partial<Status>): Status => ({
  kind,
  tone: TONES[kind],
  word: kind,
  reason: null,
  ...more,
});

export function statusOf({ exitCode, state, reason, restorable, paused, asleep, killedForMemory }: Pane): Status {
  if (restorable) return status('restorable');
  if (paused && exitCode === null) return status('paused');
  if (asleep) return status('asleep');
  if (killedForMemory && (!state || reason === 'crashed')) return status('failed', { word: 'killed for memory' });
  if (exitCode === EXIT_UNKNOWN) return status('lost');
  if (exitCode === 0) return status('exited', { word: 'exited 0' });
  if (exitCode !== null) return status('exited', { word: `exited ${exitCode}`, tone: TONES.failed });
  return state === null ? status('running') : status(state, { reason });
}

/** As in `blocked (permission)`. */
export const longLabel = ({ word, reason }: Status): string => (reason ? `${word} (${reason})` : word);

/** For a narrow place: the reason alone, where that says more than the state. */
export const shortLabel = ({ kind, word, reason }: Status): string =>
  reason && (kind === 'blocked' || (kind === 'failed' && reason !== 'error')) ? reason : word;

export const toneOfItem = ({ kind }: InboxItem) => (kind === 'done' || kind === 'failed' ? TONES[kind] : TONES.blocked);

/** The id of its agent, or else the name of its command. */
export const programOf = ({ agent, crashed, command }: Pane): string =>
  agent ?? crashed ?? command[0]?.split(/[\\/]/).at(-1) ?? 'the shell';
