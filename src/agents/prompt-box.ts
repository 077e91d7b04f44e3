// Reads an agent's prompt box from its screen. What is read here may keep input from being sent. It never sets a state.

import type { AroundCursor } from '../terminal/around-cursor.ts';

/** How an agent draws its prompt box, in which it keeps the terminal's cursor. */
export interface PromptBox {
  /** Its last match before the cursor ends where the text begins. */
  start: RegExp;
  /** Each further row of the text. */
  row: RegExp;
  /** Its first match after the cursor is where the text ends. */
  end: RegExp;
  /** What stands for a long paste, without its spaces. */
  placeholder: RegExp;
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
}

/** A box that has scrolled must show this much of the end of a text. */
const SHORTEST_END = 20;

/** In a box that Paddock does not know, a longer text is looked for by its end. */
const LONGEST_SOUGHT = 200;

const ANY_PLACEHOLDER = /\[pasted?\b[^\]\n]*\]/gi;
const WORD = /[\p{L}\p{N}]/u;

/** Without all that wrapping, indenting, framing and scrolling a text adds or drops. */
export const squeezed = (text: string): string => text.normalize().replace(/[\s↑↓\u2500-\u259f\p{Cf}]|\ufe0f/gu, '');

/** Null if the cursor is in no prompt box, as under a menu or a dialog. */
export function readBox(box: PromptBox, { before, after, visible, faint }: AroundCursor): BoxContent | null {
  const start = [...before.matchAll(box.start)].at(-1);
  const end = box.end.exec(after);
  if (!start || !end || (box.showsCursor && !visible)) return null;
  const [text, rest] = [before.slice(start.index + start[0].length), after.slice(0, end.index)];
  const [, ...rows] = `${text}${rest}`.split('\n');
  if (!rows.every((row) => box.row.test(row))) return null;
  return { text: squeezed(text), rest: faint || box.hint?.test(rest) ? '' : squeezed(rest) };
}

/** The cursor need not be at the end: an agent may misplace it after wide characters. */
export const holdsExactly = ({ text, rest }: BoxContent, prompt: string): boolean =>
  text !== '' && text + rest === squeezed(prompt);

/** For a box that was empty when the prompt was pasted, and has had no input since. */
export function holdsPaste(box: PromptBox, content: BoxContent, prompt: string): boolean {
  const shown = content.text + content.rest;
  const hasScrolled = content.text.length >= SHORTEST_END && squeezed(prompt).endsWith(shown);
  return holdsExactly(content, prompt) || hasScrolled || box.placeholder.test(shown);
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
