// Seeded terminal output. Panes are raw, so lines end in CR LF.

import { SCROLLBACK_LINES, SIZE } from '../rig/terminal.ts';
import { Random } from './random.ts';

const WORDS = `the of to in is for with const return import export function await error test build file line server
  request response handler buffer module config passed failed warning compiling src/index.ts 0x7f3a 1024 => { } ();`.split(
  /\s+/,
);
const EMOJI = [...'🙂🚀🎉🔥📦🐛✅🔍'];
const FRAME_ROWS = 12;

/** Words that fill from half to nearly all of a row. `word` gives its text, and the columns that it takes. */
function line(random: Random, word: () => [string, number], least = SIZE.cols / 2): string {
  const words: string[] = [];
  for (let room = least + random.below(SIZE.cols - least); ; ) {
    const [text, width] = word();
    room -= width + 1;
    if (room < 0) return words.join(' ');
    words.push(text);
  }
}

function plainWord(random: Random): [string, number] {
  const word = random.pick(WORDS);
  return [word, word.length];
}

function colourWord(random: Random): [string, number] {
  const [word, width] = plainWord(random);
  return [`\x1b[38;5;${random.below(256)}m${word}`, width];
}

function wideWord(random: Random): [string, number] {
  if (random.below(6) === 0) return [random.pick(EMOJI), 2];
  const codes = Array.from({ length: 1 + random.below(4) }, () => 0x4e00 + random.below(2000));
  return [String.fromCodePoint(...codes), codes.length * 2];
}

const plainLine = (random: Random) => `${line(random, () => plainWord(random))}\r\n`;

/** About 2 KB: a synchronized frame that erases the rows above the cursor and paints them again, as agents do. */
export function redrawFrame(random: Random): string {
  const colour = () => `\x1b[38;2;${random.below(256)};${random.below(256)};${random.below(256)}m`;
  const row = () =>
    `${colour()}● \x1b[1m${colour()}${line(random, () => plainWord(random), 108).slice(0, 116)}\x1b[0m\r\n`;
  return `\x1b[?2026h${'\x1b[1A\x1b[2K'.repeat(FRAME_ROWS)}\r${Array.from({ length: FRAME_ROWS }, row).join('')}\x1b[?2026l`;
}

export const OUTPUT_KINDS = {
  plain: plainLine,
  colour: (random: Random) => `${line(random, () => colourWord(random))}\x1b[0m\r\n`,
  Unicode: (random: Random) => `${line(random, () => wideWord(random))}\r\n`,
  redraws: redrawFrame,
};

/** Whole pieces, up to at least `bytes`. */
export function generate(piece: (random: Random) => string, bytes: number, seed: number): Buffer {
  const random = new Random(seed);
  const pieces: string[] = [];
  for (let length = 0; length < bytes; ) {
    const text = piece(random);
    pieces.push(text);
    length += Buffer.byteLength(text);
  }
  return Buffer.from(pieces.join(''));
}

/** By default, enough to fill a pane's screen and scrollback. */
export function plainLines(seed: number, count = SCROLLBACK_LINES + SIZE.rows): string {
  const random = new Random(seed);
  return Array.from({ length: count }, () => plainLine(random)).join('');
}
