// Whether a person has text in an agent's prompt box, judged from their input. Nothing of what they typed is kept.

import type { Input } from '../../protocol/input-decoder.ts';

export interface Draft {
  /** How many characters there may be. */
  length: number;
  /** Whether it starts as a command to the agent does, which Enter runs without starting a turn. */
  command: boolean;
  /** Whether the last key was Enter. That submitted it if a turn follows. Otherwise it was a new line or a completion. */
  entered: boolean;
  /** Whether it is an interrupted prompt that the agent put back. */
  restored?: boolean;
}

export const NO_DRAFT: Draft = { length: 0, command: false, entered: false };

/** Text that backspacing is not trusted to remove: a paste, or a prompt that came back from history. */
export const UNMEASURED_DRAFT: Draft = { ...NO_DRAFT, length: 1e6 };

const CLEARING_KEYS = ['C-c', 'C-u'];
const RECALLING_KEYS = ['Up', 'C-p', 'C-r', 'C-y', 'C-v', 'C-j', 'S-Enter', 'M-Enter'];

/** `busy` is whether a turn runs, in which case the agent takes an entered prompt for later. */
export function typeIntoDraft(draft: Draft, input: Input, busy: boolean): Draft {
  const name = input.type === 'paste' ? 'C-v' : input.name;
  if (name === null) return draft;
  if (CLEARING_KEYS.includes(name)) return NO_DRAFT;
  if (name === 'Enter') return draft.command || busy || draft.length === 0 ? NO_DRAFT : { ...draft, entered: true };
  if (name === 'Backspace') return draft.length > 1 ? { ...draft, length: draft.length - 1, entered: false } : NO_DRAFT;
  const first = input.type === 'paste' ? input.bytes?.toString('latin1', 0, 1) : name;
  const command = draft.length === 0 ? first === '/' || first === '!' : draft.command;
  if (RECALLING_KEYS.includes(name)) return { ...UNMEASURED_DRAFT, command };
  return [...name].length === 1 ? { length: draft.length + 1, command, entered: false } : draft;
}
