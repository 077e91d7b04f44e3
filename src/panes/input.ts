// Every way of typing into a pane, with the checks that they share.

import { setTimeout as sleep } from 'node:timers/promises';
import { PaddockError } from '../protocol/errors.ts';
import { InputDecoder } from '../protocol/input-decoder.ts';
import { BRACKETED_PASTE } from '../protocol/input-modes.ts';
import { LIMITS, PASTE_TOO_LARGE } from '../protocol/limits.ts';
import { encodeKey, parseKey } from '../terminal/keys.ts';
import { bracketedPaste, plainPaste } from '../terminal/paste.ts';
import { withoutReports, withoutStrayReports } from './abandoned-modes.ts';
import type { Caller } from './control.ts';
import type { Encode } from './held-input.ts';
import { screenText } from './observe.ts';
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
  if (exitCode !== null || !(pane.pty || pane.asleep))
    throw new PaddockError('refused', `Not sent: the program in ${name} has exited.`);
  pane.assertNotPaused();
  if (length > LIMITS.pasteBytes) throw new PaddockError('limit', PASTE_TOO_LARGE);
  if ((pane.pty?.backlog ?? 0) + pane.held.length + length > 2 * LIMITS.pasteBytes) {
    throw new PaddockError('limit', `Not sent: the program in ${name} has not read its earlier input, of over 16 MB.`);
  }
  if (pane.activity.state === 'blocked') caller.assertPerson(`type into ${name} while it waits for an answer`);
}

/** Input for an agent that sleeps waits for it, and wakes it. */
function deliver(pane: Pane, length: number, encode: Encode): void {
  if (pane.held.holding) pane.held.add(length, encode);
  else pane.write(encode(pane.screen.engine));
  if (pane.asleep) pane.emit('wanted');
}

/** Reports are about a screen that will have gone, and a key's release alone is no reason to wake. */
function holdKeys(pane: Pane, bytes: Uint8Array): void {
  const keys = withoutReports(bytes);
  const inputs = new InputDecoder().decode(keys.subarray(0, LONGEST_TYPED), { flush: true });
  const isMeant = keys.length > LONGEST_TYPED || inputs.some((input) => input.type === 'paste' || input.name !== null);
  if (isMeant) deliver(pane, keys.length, () => keys);
}

/** Bytes from the terminal of the client in control. */
export function typeInto(pane: Pane, caller: Caller, bytes: Uint8Array): void {
  pane.control.use(caller);
  assertWritable(pane, caller, bytes.length);
  if (pane.held.holding) {
    holdKeys(pane, bytes);
    return;
  }
  if (!bytes.includes(ESC)) {
    pane.write(bytes);
    return;
  }
  pane.updateScreen();
  pane.dropAbandonedModes();
  pane.write(withoutStrayReports(bytes, pane.screen.engine));
}

/** An agent asks for bracketed pastes as it first draws, which can be after it has said that it is ready. */
function isAgentStarting(pane: Pane): boolean {
  if (pane.record.job !== 'agent' || pane.held.holding) return false;
  return !pane.peek((engine) => engine.mode(BRACKETED_PASTE)) && screenText(pane).trim() === '';
}

/** A paste from the client in control. */
export function pasteInto(pane: Pane, caller: Caller, text: Uint8Array): void {
  pane.control.use(caller);
  pane.updateScreen();
  assertWritable(pane, caller, text.length);
  const copy = Buffer.from(text);
  if ((copy.includes('\n') || copy.includes('\r')) && isAgentStarting(pane)) {
    throw new PaddockError(
      'refused',
      `Not sent: ${pane.mention} is still starting, and would take each line end for Enter. Paste it again in a moment.`,
    );
  }
  deliver(pane, text.length, (engine) => (engine.mode(BRACKETED_PASTE) ? bracketedPaste(copy) : plainPaste(copy)));
}

/** Holds control just for one write, so that it never sizes the pane. */
function borrowControl(pane: Pane, caller: Caller, length: number, take: boolean): void {
  pane.updateScreen();
  assertWritable(pane, caller, length);
  pane.control.clearFor(caller, take);
  if (!pane.held.holding) pane.dropAbandonedModes();
}

export async function sendText(
  pane: Pane,
  caller: Caller,
  options: { bytes: Uint8Array; enter: boolean; take: boolean },
) {
  const { enter, take } = options;
  const bytes = Buffer.from(options.bytes);
  borrowControl(pane, caller, bytes.length, take);
  // Agents take a burst of typed text and the Enter after it as one paste, and do not submit it.
  const forAgent = enter && pane.activity.agent !== null && bytes.length > 0;
  deliver(pane, bytes.length, (engine) => {
    const paste = engine.mode(BRACKETED_PASTE) && (forAgent || bytes.length > LONGEST_TYPED || bytes.includes(0x0a));
    return Buffer.concat([paste ? bracketedPaste(bytes) : bytes, ...(enter ? [encodeKey(engine, ENTER)] : [])]);
  });
  await Promise.race([pane.pty?.drained(), sleep(DRAIN_MS, undefined, { ref: false })]);
}

export async function sendKeys(pane: Pane, caller: Caller, { keys, take }: { keys: string[]; take: boolean }) {
  const parsed = keys.map(parseKey);
  while (parsed.length > 0) {
    borrowControl(pane, caller, 0, take);
    if (pane.held.holding) {
      for (const key of parsed) deliver(pane, 1, (engine) => encodeKey(engine, key));
      return;
    }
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
