// Places in a line of text, counted in cells.

import { head, widthOf } from '../chrome/line.ts';

export interface Run {
  first: number;
  last: number;
}

function runsOf(text: string, pattern: RegExp): Run[] {
  return [...text.matchAll(pattern)].map(({ 0: run, index }) => {
    const first = widthOf(text.slice(0, index));
    return { first, last: first + Math.max(1, widthOf(run)) - 1 };
  });
}

export const charactersOf = (text: string): Run[] => runsOf(text.trimEnd(), /\P{M}\p{M}*/gu);

/** As in vi: a run of letters and digits, or one of punctuation. */
export const wordsOf = (text: string): Run[] => runsOf(text, /[\p{L}\p{M}\p{N}_]+|[^\p{L}\p{M}\p{N}_\s]+/gu);

/** What a double click takes: a whole path or address, without the quotes or brackets around it. */
export const tokenAt = (text: string, cell: number): Run | undefined =>
  runsOf(text, /[^\s"'`()<>[\]{},;]+/gu).find(({ first, last }) => first <= cell && cell <= last);

/** The text before the character that is at a cell. */
export const before = (text: string, cell: number): string => head(text, cell);

/** The text up to and with the character that is at a cell. */
export function through(text: string, cell: number): string {
  const upTo = head(text, cell + 1);
  return upTo === head(text, cell) ? head(text, cell + 2) : upTo;
}
