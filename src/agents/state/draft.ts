// Whether an agent's prompt box may hold something, judged from the input to it. Nothing of what was typed is kept.
// Wrongly thinking so costs a refusal, and wrongly thinking not joins two prompts, so doubt means that it does.

import type { Input } from '../../protocol/input-decoder.ts';

/** Commands that leave an agent at an empty prompt. Any other may open a menu, or be left in the box as unknown. */
export const TIDY_COMMANDS = ['/clear', '/new', '/compact', '/exit', '/quit'];

export interface Draft {
  /** How many characters there are, on one line with the cursor at its end. Otherwise `UNMEASURED`. */
  length: number;
  /** What is left to type of each tidy command that it is the start of. */
  completions: string[];
  /** Whether the last key was Enter. That submitted it if a turn follows. Otherwise it was a new line or a completion. */
  entered: boolean;
  /** Whether it is an interrupted prompt that the agent put back. */
  restored?: boolean;
}

const UNMEASURED = 1e9;

export const NO_DRAFT: Draft = { length: 0, completions: TIDY_COMMANDS, entered: false };
export const UNMEASURED_DRAFT: Draft = { length: UNMEASURED, completions: [], entered: false };

/** These bring text into an empty box, or open an editor or a search over it. */
const FILLING_KEYS = ['Up', 'C-p', 'C-r', 'C-y', 'C-v', 'C-g', 'C-j', 'S-Enter', 'M-Enter'];

/** These leave text and cursor as they are. */
const HARMLESS_KEYS = ['Escape', 'S-Tab', 'PageUp', 'PageDown', 'End', 'C-e', 'C-l', 'C-o', 'C-t', 'C-z'];

/** No paste that is longer is a tidy command. */
const SHORT_PASTE = 16;

function withText({ length, completions, entered }: Draft, text: string, measured: boolean): Draft {
  return {
    length: measured && !entered ? Math.min(length + 1, UNMEASURED) : UNMEASURED,
    completions: completions.filter((rest) => rest.startsWith(text)).map((rest) => rest.slice(text.length)),
    entered: false,
  };
}

/** `busy` is whether a turn runs. The agent then takes an entered prompt for later, and Ctrl-C as an interrupt. */
export function typeIntoDraft(draft: Draft, input: Input, busy: boolean): Draft {
  if (input.type === 'paste') return withText(draft, input.bytes?.toString('latin1', 0, SHORT_PASTE) ?? '\n', false);
  const { name } = input;
  if (name === null || HARMLESS_KEYS.includes(name)) return draft;
  if ([...name].length === 1) return withText(draft, name, true);
  if (FILLING_KEYS.includes(name)) return UNMEASURED_DRAFT;
  if (draft.length === 0 || (name === 'C-c' && !busy)) return NO_DRAFT;
  if (name === 'Enter')
    return busy || draft.completions.includes('') ? NO_DRAFT : { ...UNMEASURED_DRAFT, entered: true };
  if (draft.length === UNMEASURED) return name === 'C-u' && draft.restored ? draft : UNMEASURED_DRAFT;
  if (name === 'C-u' || (name === 'Backspace' && draft.length === 1)) return NO_DRAFT;
  return name === 'Backspace' ? { ...UNMEASURED_DRAFT, length: draft.length - 1 } : UNMEASURED_DRAFT;
}
