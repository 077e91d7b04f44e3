// The console that this process itself runs on.

import { win32 } from './win32.ts';

const UTF_8 = 65_001;
const SEQUENCES_IN = 0x200;
const [SEQUENCES_OUT, BARE_LINE_FEEDS] = [0x1 | 0x4, 0x8];

/** Gives a function that puts the mode back as it is now. */
export function keepMode(fd: number, added = 0): () => void {
  const [console, mode] = [win32.handleOf(fd), [0] as [number]];
  if (!win32.consoleMode(console, mode)) return () => {};
  win32.setConsoleMode(console, mode[0] | added);
  return () => win32.setConsoleMode(console, mode[0]);
}

export const takeSequences = (output: number): (() => void) => keepMode(output, SEQUENCES_OUT);

/** Makes it read and write as a terminal does. Gives a function that undoes that. */
export function actAsTerminal(): () => void {
  const page = win32.codePage();
  win32.setCodePage(UTF_8);
  const modes = [keepMode(0, SEQUENCES_IN), keepMode(1, SEQUENCES_OUT | BARE_LINE_FEEDS)];
  return () => {
    for (const restore of modes) restore();
    win32.setCodePage(page);
  };
}
