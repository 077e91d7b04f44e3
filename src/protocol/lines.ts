import type { HistoryMatch } from './contract/views.ts';

export interface TextLine {
  text: string;
  /** Whether it runs on into the next. */
  wraps: boolean;
}

export type Found = Pick<HistoryMatch, 'line' | 'before' | 'text'>;

/** Finds literal text, in any letter case unless it has a capital. */
export const literalPattern = (text: string): RegExp =>
  new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), /\p{Lu}/u.test(text) ? 'gu' : 'giu');

/** The text of lines, with wrapped ones joined. */
export const joinedText = (lines: TextLine[]): string =>
  lines
    .map(({ text, wraps }) => (wraps ? text : `${text.trimEnd()}\n`))
    .join('')
    .trimEnd();

/** A match may run over the end of a line that wraps. */
export function* matchesIn(lines: TextLine[], wanted: string): Generator<Found> {
  const pattern = literalPattern(wanted);
  let rows: string[] = [];
  for (const [last, { text, wraps }] of lines.entries()) {
    rows.push(text);
    if (wraps && last < lines.length - 1) continue;
    let [row, start] = [0, 0];
    for (const { 0: match, index } of rows.join('').matchAll(pattern)) {
      while (index >= start + (rows[row]?.length ?? 0)) start += rows[row++]?.length ?? 0;
      const [held, offset] = [rows[row] ?? '', index - start];
      const line = last + 1 - rows.length + row;
      yield { line, before: held.slice(0, offset), text: held.slice(offset, offset + match.length) };
    }
    rows = [];
  }
}

/** An index past either end goes round. */
export function matchAt(matches: Found[], wanted: number): HistoryMatch | null {
  const count = matches.length;
  const index = ((wanted % count) + count) % count;
  const match = matches[index];
  return match ? { ...match, index, count } : null;
}
