// Reading a pane, and waiting for something to be true of it.

import { PaddockError } from '../protocol/errors.ts';
import type { AgentState, Pane as PaneInfo } from '../protocol/pane.ts';
import { plainText } from '../terminal/format.ts';
import type { Pane } from './pane.ts';

/** Styled or redrawn text is found by looking at the screen this often while there is output. */
const LOOK_MS = 25;

export type Condition = { states: AgentState[] } | { text: string } | { exit: true };

export function readText(pane: Pane, history: boolean): Promise<string> {
  pane.updateScreen();
  return new Promise((resolve) => pane.screen.whenWhole(() => resolve(plainText(pane.screen.engine, { history }))));
}

/** Calls `found` once the text is on the screen or in its history. Returns how to stop looking. */
function watchForText(pane: Pane, text: string, found: () => void): () => void {
  const raw = Buffer.from(text);
  let timer: NodeJS.Timeout | undefined;
  let unseenBytes = 0;
  const look = (history: boolean) => {
    unseenBytes = 0;
    // Blanks at the end of a line are not kept, but a prompt may be waited for with its space.
    const shown = `${plainText(pane.screen.engine, { history })}\n`;
    const there = shown.includes(text) || (text.trim() !== '' && shown.includes(`${text.trimEnd()}\n`));
    if (there) found();
    return there;
  };
  const onOutput = (bytes: Buffer) => {
    unseenBytes += bytes.length;
    if (bytes.includes(raw) && !look(false)) look(true);
    // In a flood, searching all that scrolled by would slow the program. The bytes themselves were searched.
    timer ??= setTimeout(() => {
      timer = undefined;
      look(unseenBytes > pane.screen.size.rows && unseenBytes < 256 * 1024);
    }, LOOK_MS);
  };
  const onChange = () => pane.running || look(true);
  pane.on('output', onOutput).on('changed', onChange);
  if (!look(false)) look(true);
  return () => {
    clearTimeout(timer);
    pane.off('output', onOutput).off('changed', onChange);
  };
}

/** Resolves when the condition holds, at once if it already does. Fails when it no longer can. */
export async function waitFor(pane: Pane, until: Condition, signal: AbortSignal): Promise<PaneInfo> {
  const cleanups: (() => void)[] = [];
  const refusal = (what: string) => new PaddockError('refused', `${pane.mention} ${what} before that happened.`);
  pane.updateScreen();
  pane.watchers++;
  pane.pump?.wake();
  try {
    return await new Promise<PaneInfo>((answer, reject) => {
      const resolve = () => answer(pane.info);
      if ('text' in until) cleanups.push(watchForText(pane, until.text, resolve));
      const check = () => {
        const { state } = pane.activity;
        if ('exit' in until ? !pane.running : 'states' in until && state && until.states.includes(state)) resolve();
        else if (!pane.running) reject(refusal(`exited with code ${pane.record.exitCode}`));
      };
      const onClosed = () => ('exit' in until ? resolve() : reject(refusal('was stopped')));
      const onAbort = () => reject(signal.reason);
      pane.on('changed', check).on('closed', onClosed);
      signal.addEventListener('abort', onAbort);
      cleanups.push(() => {
        pane.off('changed', check).off('closed', onClosed);
        signal.removeEventListener('abort', onAbort);
      });
      check();
    });
  } finally {
    for (const cleanup of cleanups) cleanup();
    pane.watchers--;
    pane.updateScreen();
  }
}

/** What the screen shows at this moment, without its history. */
export const screenText = (pane: Pane): string => pane.peek((engine) => plainText(engine, { history: false }));
