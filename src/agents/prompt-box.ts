// Reads an agent's prompt box from its screen. What is read here may keep input from being sent. It never sets a state.

import type { AroundCursor } from '../terminal/around-cursor.ts';

/** How an agent draws its prompt box, in which it keeps the terminal's cursor. */
export interface PromptBox {
  /** Its last match before the cursor ends where the text begins. */
  start: RegExp;
  /** The start of each further row of the text. */
  row: RegExp;
  /** Its first match after the cursor is where the text ends. */
  end: RegExp;
  /** What stands for a long paste, without its spaces. */
  placeholder: RegExp;
  /** What stands for the pasted path of an image, without its spaces. */
  image?: RegExp;
  /** What it adds to a pasted path. */
  pathMarks?: RegExp;
  /** What it scatters over the blank cells of its box. */
  decoration?: RegExp;
  /** What an empty box says, unless that is faint. */
  hint?: RegExp;
  /** Its bottom border, if something may be drawn to the right of it. */
  edge?: RegExp;
  /** Whether its menus look the same, but for hiding the cursor. */
  showsCursor?: boolean;
}

export interface BoxContent {
  /** Up to the cursor. */
  text: string;
  /** After the cursor, unless that is known to be a hint. */
  rest: string;
  /** The first row of `rest`, if that starts below the cursor. */
  below?: string | undefined;
}

/** A box that has scrolled must show this much of the end of a text, by either measure. */
const SHORTEST_END = { characters: 20, lines: 3 };

/** In a box that Paddock does not know, a longer text is looked for by its end. */
const LONGEST_SOUGHT = 200;

const ANY_PLACEHOLDER = /\[pasted?\b[^\]\n]*\]/gi;
const EMOJI_RUN = /([\p{Extended_Pictographic}\p{RI}])[\p{Extended_Pictographic}\p{RI}\p{Emoji_Modifier}]+/gu;
const IMAGE_PATHS = [/(?<!\S)\S+\.(png|jpe?g|gif|webp)['"]?(?!\S)/gi, /^.+\.(png|jpe?g|gif|webp)['"]? *$/gim];
const WORD = /[\p{L}\p{N}]/u;

/** Without all that wrapping, indenting, framing and scrolling a text adds or drops. */
export const squeezed = (text: string): string => text.normalize().replace(/[\s↑↓\u2500-\u259f\p{Cf}]|\ufe0f/gu, '');

/** Unlike `squeezed`, it keeps lines and arrows, which a person can type too. */
const spaceless = (text: string): string => text.normalize().replace(/[\s\p{Cf}]|\ufe0f/gu, '');

const unframed = (box: PromptBox, text: string): string =>
  text
    .replace(/ │ *(?=\n)/g, '')
    .split('\n')
    .map((row, index) => (index === 0 ? row : row.replace(box.row, '')))
    .join('');

/** An agent that takes a joined emoji for narrower than the terminal does draws over all but its first part. */
const firstOfEachEmojiRun = (text: string): string => text.replace(EMOJI_RUN, '$1');

const blanked = (text: string, marks?: RegExp): string => (marks ? text.replace(marks, ' ') : text);

/** Null if the cursor is in no prompt box, as under a menu or a dialog. */
export function readBox(box: PromptBox, around: AroundCursor): BoxContent | null {
  const { visible, faint } = around;
  const [before, after] = [blanked(around.before, box.decoration), blanked(around.after, box.decoration)];
  const start = [...before.matchAll(box.start)].at(-1);
  const end = box.end.exec(after);
  if (!start || !end || (box.showsCursor && !visible)) return null;
  const [text, rest] = [before.slice(start.index + start[0].length), after.slice(0, end.index)];
  const [, ...rows] = `${text}${rest}`.split('\n');
  if (!rows.every((row) => box.row.test(row))) return null;
  const typed = spaceless(unframed(box, text));
  if (faint || box.hint?.test(rest)) return { text: typed, rest: '' };
  const [beside, below] = rest.split('\n', 2).map(squeezed);
  return { text: typed, rest: squeezed(rest), below: (!beside && below) || undefined };
}

/**
 * An agent may print a warning over its own screen and never erase it. If that lies under a box that was empty on
 * `screen`, it is no part of what has been pasted since.
 */
export const withoutLeftovers = (content: BoxContent, screen: string): BoxContent =>
  content.below && squeezed(screen).includes(content.below) ? { text: content.text, rest: '' } : content;

/** The cursor need not be at the end: an agent may misplace it after wide characters. */
export const holdsExactly = ({ text, rest }: BoxContent, prompt: string): boolean =>
  text !== '' && text + rest === spaceless(prompt);

/** For a box that was empty when the prompt was pasted, and has had no input since. */
export function holdsPaste(box: PromptBox, content: BoxContent, prompt: string): boolean {
  const comparable = (text: string) =>
    firstOfEachEmojiRun(squeezed(blanked(blanked(text, box.pathMarks), box.decoration)));
  const whole = content.text + content.rest;
  if (box.placeholder.test(squeezed(whole))) return true;
  if (content.text === '') return false;
  const words = box.image ? whole.replace(box.image, '') : whole;
  const withoutImages = words === whole ? [] : IMAGE_PATHS.map((paths) => prompt.replace(paths, ''));
  if (withoutImages.some((text) => text !== prompt && comparable(text) === comparable(words))) return true;
  const [shown, pasted] = [comparable(whole), comparable(prompt)];
  const lastLines = comparable(prompt.split(/\n\s*/).slice(-SHORTEST_END.lines).join(''));
  const showsEnough = shown !== '' && shown.length >= Math.min(SHORTEST_END.characters, lastLines.length);
  const hasScrolled = showsEnough && pasted.endsWith(shown);
  return shown === pasted || hasScrolled;
}

/** For a box that Paddock does not know: how often a screen shows a prompt, or a placeholder, with no word joined to it. */
export function timesShown(screen: string, prompt: string): number {
  const rows = screen.split('\n').map(squeezed);
  const breaks = new Set([0]);
  let flat = '';
  for (const row of rows) {
    flat += row;
    breaks.add(flat.length);
  }
  const whole = squeezed(prompt);
  const sought = whole.slice(-LONGEST_SOUGHT);
  const isApart = (at: number, neighbour: number) => breaks.has(at) || !WORD.test(flat.charAt(neighbour));
  let times = screen.match(ANY_PLACEHOLDER)?.length ?? 0;
  for (let at = flat.indexOf(sought); sought && at !== -1; at = flat.indexOf(sought, at + 1)) {
    const end = at + sought.length;
    if ((sought !== whole || isApart(at, at - 1)) && isApart(end, end)) times++;
  }
  return times;
}
