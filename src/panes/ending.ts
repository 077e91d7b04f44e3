// What a pane's wrapper and the server say to each other when a job ends.

import { readFileSync, rmSync, writeFileSync } from 'node:fs';

/** The body of the status sequence by which the wrapper says, in order with the output, that its file has changed. */
export const WRAPPER_NOTICE = 'paddock';
export const NOTICE_SEQUENCE = `\x1b]7501;${WRAPPER_NOTICE}\x07`;

/** Turns off every way in which a terminal sends bytes that nobody typed, or encodes keys for one program only. */
export const RESET_INPUT_MODES =
  '\x1b[?9l\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1005l\x1b[?1006l\x1b[?1015l\x1b[?1016l' +
  '\x1b[?1004l\x1b[?2031l\x1b[?2048l\x1b[?2026l\x1b[<99u\x1b[>4m\x1b[?25h';

// Saving the cursor first makes leaving the alternate screen harmless when it is not showing.
export const RESET_TERMINAL =
  `\x1b[<99u\x1b7\x1b[?1049l${RESET_INPUT_MODES}\x1b7\x1b[r\x1b8` +
  '\x1b[?1l\x1b>\x1b[?2004l\x1b[?7h\x1b[4l\x1b(B\x0f\x1b]8;;\x1b\\\x1b[0m\x1b[0 q\x1b]2;\x07';

/** Beside the wrapper's file, once the agent has reported or been typed into. */
export const HEARD = '.heard';

const FILE_BYTES = 16;

export function prepareEnding(file: string): void {
  // Writing over blanks needs no new block, so it works on a full disk.
  writeFileSync(file, ' '.repeat(FILE_BYTES), { mode: 0o600 });
  rmSync(file + HEARD, { force: true });
}

export function writeEnding(file: string, ended: Ended, code: number): void {
  writeFileSync(file, `${ended} ${code}`.padEnd(FILE_BYTES), { flag: 'r+' });
}

/** It is there before the agent can act on its input, or the wrapper could start an agent again that has done work. */
export function markHeard(file: string): void {
  try {
    writeFileSync(file + HEARD, '', { mode: 0o600 });
  } catch {
    // A full disk or a deleted folder must not stop the input.
  }
}

type Ended = 'again' | 'plain' | 'agent' | 'exit';

/** What has ended so far: a set-up that failed or an agent that is restarted, the enriched launch, the agent, with the shell now running, or the whole pane. */
export function readEnding(file: string): { ended: Ended; code: number; killedForMemory: boolean } | null {
  try {
    const [, ended, code, starved] = /^(again|plain|agent|exit) (\d+)(!?)/.exec(readFileSync(file, 'latin1')) ?? [];
    return ended ? { ended: ended as Ended, code: Number(code), killedForMemory: !!starved } : null;
  } catch {
    return null;
  }
}
