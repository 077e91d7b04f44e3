// Every way of typing into a pane, with the checks that they share.

import { setTimeout as sleep } from 'node:timers/promises';
import { PaddockError } from '../protocol/errors.ts';
import { BRACKETED_PASTE } from '../protocol/input-modes.ts';
import { LIMITS, PASTE_TOO_LARGE } from '../protocol/limits.ts';
import { encodeKey, parseKey } from '../terminal/keys.ts';
import { bracketedPaste, plainPaste } from '../terminal/paste.ts';
import { withoutStrayReports } from './abandoned-modes.ts';
import type { Caller } from './control.ts';
import type { Pane } from './pane.ts';

const ESC = 0x1b;
const ENTER = parseKey('Enter');

/** `send` pastes text that is longer than this, or has several lines. Shorter text is typed, as commands need. */
const LONGEST_TYPED = 1024;

/** `send` returns once its text is read, or after this long, with the rest waiting for a slow reader. */
const DRAIN_MS = 2000;

/** A lone Escape needs this gap after it, or a program reads it and the next key as one. */
const ESCAPE_GAP_MS = 120;

function assertWritable(pane: Pane, caller: Caller, length: number): void {
  const { name, exitCode } = pane.record;
  if (exitCode !== null || !pane.pty) throw new PaddockError('refused', `Not sent: the program in ${name} has exited.`);
  pane.assertNotPaused();
  if (length > LIMITS.pasteBytes) throw new PaddockError('limit', PASTE_TOO_LARGE);
  if (pane.pty.backlog + length > 2 * LIMITS.pasteBytes) {
    throw new PaddockError('limit', `Not sent: the program in ${name} has not read its earlier input, of over 16 MB.`);
  }
  if (pane.activity.state === 'blocked') caller.assertPerson(`type into ${name} while it waits for an answer`);
}

/** Bytes from the terminal of the client in control. */
export function typeInto(pane: Pane, caller: Caller, bytes: Uint8Array): void {
  pane.control.use(caller);
  assertWritable(pane, caller, bytes.length);
  if (!bytes.includes(ESC)) {
    pane.write(bytes);
    return;
  }
  pane.updateScreen();
  pane.dropAbandonedModes();
  pane.write(withoutStrayReports(bytes, pane.screen.engine));
}

/** A paste from the client in control. */
export function pasteInto(pane: Pane, caller: Caller, text: Uint8Array): void {
  pane.control.use(caller);
  pane.updateScreen();
  assertWritable(pane, caller, text.length);
  pane.write(pane.screen.engine.mode(BRACKETED_PASTE) ? bracketedPaste(text) : plainPaste(text));
}

/** Holds control just for one write, so that it never sizes the pane. */
function borrowControl(pane: Pane, caller: Caller, length: number, take: boolean): void {
  pane.updateScreen();
  assertWritable(pane, caller, length);
  pane.control.clearFor(caller, take);
  pane.dropAbandonedModes();
}

export async function sendText(
  pane: Pane,
  caller: Caller,
  options: { bytes: Uint8Array; enter: boolean; take: boolean },
) {
  const { bytes, enter, take } = options;
  borrowControl(pane, caller, bytes.length, take);
  const { engine } = pane.screen;
  // Agents take a burst of typed text and the Enter after it as one paste, and do not submit it.
  const forAgent = enter && pane.activity.agent !== null && bytes.length > 0;
  const paste = engine.mode(BRACKETED_PASTE) && (forAgent || bytes.length > LONGEST_TYPED || bytes.includes(0x0a));
  pane.write(Buffer.concat([paste ? bracketedPaste(bytes) : bytes, ...(enter ? [encodeKey(engine, ENTER)] : [])]));
  await Promise.race([pane.pty?.drained(), sleep(DRAIN_MS, undefined, { ref: false })]);
}

export async function sendKeys(pane: Pane, caller: Caller, { keys, take }: { keys: string[]; take: boolean }) {
  const parsed = keys.map(parseKey);
  while (parsed.length > 0) {
    borrowControl(pane, caller, 0, take);
    const run: Buffer[] = [];
    for (let key = parsed.shift(); key; key = parsed.shift()) {
      const bytes = encodeKey(pane.screen.engine, key);
      run.push(bytes);
      if (bytes.at(-1) === ESC) break;
    }
    pane.write(Buffer.concat(run));
    if (parsed.length > 0) await sleep(ESCAPE_GAP_MS);
  }
}
