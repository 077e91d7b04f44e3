// Typing one prompt into an agent, and finding out whether it took it.

import { setTimeout as sleep } from 'node:timers/promises';
import type { Watched } from '../agents/agents.ts';
import { NO_DRAFT, TIDY_COMMANDS, UNMEASURED_DRAFT } from '../agents/state/draft.ts';
import { BRACKETED_PASTE } from '../protocol/input-modes.ts';
import { encodeKey, parseKey } from '../terminal/keys.ts';
import { bracketedPaste } from '../terminal/paste.ts';
import { until } from './until.ts';

const ENTER = parseKey('Enter');

/** How long a turn gets to start: after a command that starts none, after any other command, and after a prompt. */
const WAIT_MS = { tidy: 600, command: 2500, prompt: 10_000 };

/** An agent may take the first Enter as part of the paste, if that is this long or the agent is busy. It gets one more. */
const LONG_PASTE_LINES = 30;

/** A slash and a word, which a path is not, or a line for the agent's shell. */
const COMMAND = /^(\/[\w:-]+(\s|$)|!)/;

/** The turn that it started, 0 for a command that started none, and null if the agent gave no sign of taking it. */
export type Submitted = number | null;

/** Any other control character could end the paste or act as a key. */
export const asPrompt = (text: string): string =>
  text
    .replace(/\r\n?/g, '\n')
    .replace(/[^\P{Cc}\n\t]/gu, '')
    .trim();

/** After a final backslash Enter makes a new line, and after an `@name` it completes that. A space prevents both. */
const closed = (text: string) => (/(\\|(^|\s)[@$#]\S*)$/.test(text.slice(-500)) ? `${text} ` : text);

export async function submit(watched: Watched, text: string): Promise<Submitted> {
  const { pane, tracker, listener } = watched;
  const { followed } = tracker;
  const { turn, since } = tracker.tracked;
  const unknown = tracker.verdict?.state === 'unknown';
  const kind = unknown || TIDY_COMMANDS.includes(text) ? 'tidy' : COMMAND.test(text) ? 'command' : 'prompt';
  // A quick agent may go to a request without reporting work first.
  const started = () => tracker.tracked.turn.number > turn.number || tracker.tracked.showing !== null;

  let inputs = 0;
  const write = (bytes: Buffer) => {
    pane.write(bytes);
    inputs = pane.inputs;
  };
  const enter = () => encodeKey(pane.screen.engine, ENTER);
  const enterIfNothingHappened = () => {
    listener.catchUp();
    const same = !pane.closed && pane.inputs === inputs && tracker.tracked.since === since && tracker.inForeground;
    if (same && !started()) write(enter());
  };

  const bytes = Buffer.from(closed(text));
  const paste = pane.screen.engine.mode(BRACKETED_PASTE) ? bracketedPaste(bytes) : bytes;
  const lingers = tracker.adapter?.pasteLingersMs;
  followed.draft = NO_DRAFT;
  write(lingers ? paste : Buffer.concat([paste, enter()]));
  if (lingers) await sleep(lingers).then(enterIfNothingHappened);
  const long = text.split('\n', LONG_PASTE_LINES).length === LONG_PASTE_LINES;
  if (kind === 'prompt' && (lingers || long)) {
    await until(watched, started, WAIT_MS.command).then(enterIfNothingHappened);
  }

  const taken = await until(watched, started, WAIT_MS[kind]);
  // A command may have left a menu open, where the next prompt's Enter would choose something.
  const left = kind === 'tidy' || taken ? NO_DRAFT : { ...UNMEASURED_DRAFT, entered: true };
  if (pane.inputs === inputs && tracker.tracked.since === since && !followed.draft.restored) followed.draft = left;
  return taken ? Math.min(turn.number + 1, tracker.tracked.turn.number) : kind === 'prompt' ? null : 0;
}
