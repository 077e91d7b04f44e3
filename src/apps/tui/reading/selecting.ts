// Moving along a line, and selecting by characters and words. The text of a line may have to be fetched first.

import { before, charactersOf, through, tokenAt, wordsOf } from './cells.ts';
import type { ReadingPosition } from './position.ts';
import type { Source } from './source.ts';

/** A word is looked for over no more blank lines than this. */
const MOST_LINES = 50;

type Motion = (position: ReadingPosition, source: Source) => Promise<void>;

const lineAt = ({ line }: ReadingPosition, source: Source) => source.text(line, line);

/** Goes to the next of some places in the text, or with -1 to the one before. */
const toNext =
  (step: -1 | 1, placesIn: (text: string) => number[], { overLines = false } = {}): Motion =>
  async (position, source) => {
    const last = position.line + (overLines ? step * MOST_LINES : 0);
    for (let { line } = position; line * step <= last * step && line >= 0 && line < position.size.lines; line += step) {
      const places = placesIn(await source.text(line, line));
      const ahead = places.filter((cell) => line !== position.line || (cell - position.cell) * step > 0);
      const cell = ahead.at(step < 0 ? -1 : 0);
      if (cell === undefined) continue;
      position.goTo(line);
      position.goToCell(cell);
      return;
    }
  };

const characters = (text: string) => charactersOf(text).map(({ first }) => first);
const wordStarts = (text: string) => wordsOf(text).map(({ first }) => first);
const wordEnds = (text: string) => wordsOf(text).map(({ last }) => last);

export const selectToken: Motion = async (position, source) => {
  const token = tokenAt(await lineAt(position, source), position.cell);
  if (!token) return;
  position.anchor = { line: position.line, cell: token.first };
  position.goToCell(token.last);
};

export const MOTIONS: Record<string, Motion> = {
  h: toNext(-1, characters),
  Left: toNext(-1, characters),
  l: toNext(1, characters),
  Right: toNext(1, characters),
  w: toNext(1, wordStarts, { overLines: true }),
  b: toNext(-1, wordStarts, { overLines: true }),
  e: toNext(1, wordEnds, { overLines: true }),
  0: async (position) => position.goToCell(0),
  $: async (position, source) => position.goToCell(characters(await lineAt(position, source)).at(-1) ?? 0),
  W: selectToken,
};

/** With no selection, the current line. */
export async function selectedText(position: ReadingPosition, source: Source): Promise<string> {
  const [start, end] = position.selection;
  const whole = await source.text(start.line, end.line);
  if (!position.anchor || !position.selectsCharacters) return whole;
  const [first, last] = await Promise.all([source.text(start.line, start.line), source.text(end.line, end.line)]);
  const after = last.length - through(last, end.cell).length;
  return whole.slice(before(first, start.cell).length, whole.length - after);
}
