// A file's diff as lines and rows, and how a place in it is found again after the file has changed.

import type { Comment } from '../../../../protocol/checkout.ts';
import type { Hunk } from '../../../../protocol/diff.ts';

export type Side = Comment['side'];

/** A hunk, and what names it to the server if it can be staged, unstaged or discarded. */
export interface Section extends Hunk {
  choice?: { scope: 'staged' | 'unstaged'; version: string; index: number };
}

/** Its number on a side that lacks it is 0. */
export interface Line extends Record<Side, number> {
  /** No other line, of any diff, has it. */
  id: number;
  kind: 'heading' | 'added' | 'removed' | 'kept' | 'note';
  text: string;
  section: Section;
}

/** One line across the width, or the old one beside the new. */
export type Row = [Line] | [Line | undefined, Line | undefined];

/** Some lines that follow each other on one side. */
export type Spot = Pick<Comment, 'side' | 'line' | 'quote'>;

const KINDS: Record<string, Line['kind']> = { '+': 'added', '-': 'removed', ' ': 'kept' };

let lastId = 0;

export function linesOf(sections: Section[]): Line[] {
  const lines: Line[] = [];
  for (const section of sections) {
    let { oldStart, newStart } = section;
    lines.push({ id: ++lastId, kind: 'heading', text: section.header, old: 0, new: 0, section });
    for (const line of section.lines) {
      const kind = KINDS[line.charAt(0)] ?? 'note';
      lines.push({
        id: ++lastId,
        kind,
        text: line.slice(1, line.endsWith('\r') ? -1 : undefined),
        old: kind === 'removed' || kind === 'kept' ? oldStart++ : 0,
        new: kind === 'added' || kind === 'kept' ? newStart++ : 0,
        section,
      });
    }
  }
  return lines;
}

/** Side by side, each added line goes beside the first removed one above it that is still alone. */
export function rowsOf(lines: Line[], split: boolean): Row[] {
  if (!split) return lines.map((line) => [line]);
  const rows: Row[] = [];
  let alone = 0;
  let above: Line | undefined;
  for (const line of lines) {
    const side = line.kind === 'note' ? above?.kind : line.kind;
    above = line;
    if (side === 'removed') rows.push([line, undefined]);
    else if (side === 'added') {
      rows[alone] = [rows[alone]?.[0], line];
      alone++;
    } else alone = rows.push(line.kind === 'kept' ? [line, line] : [line]);
  }
  return rows;
}

export const sideOf = (line: Line): Side => (line.new ? 'new' : 'old');

/** The lines of one side from one line to another, as far as the first one's hunk reaches. */
export function spotBetween(lines: Line[], from: Line, to: Line, side: Side): Spot {
  const ends = [lines.indexOf(from), lines.indexOf(to)];
  const chosen = lines
    .slice(Math.min(...ends), Math.max(...ends) + 1)
    .filter((line) => line[side] && line.section === from.section);
  return { side, line: chosen[0]?.[side] ?? from[side], quote: chosen.map(({ text }) => text).join('\n') };
}

/** The lines that read as a spot's did, nearest to where it was. None if they are no longer in the diff. */
export function linesAt(lines: Line[], { side, line, quote }: Spot): Line[] {
  const texts = quote.split('\n');
  const own = lines.filter((each) => each[side]);
  let [best, distance] = [own.length, Number.POSITIVE_INFINITY];
  for (const [index, first] of own.entries()) {
    const away = Math.abs(first[side] - line);
    if (away < distance && texts.every((text, offset) => own[index + offset]?.text === text))
      [best, distance] = [index, away];
  }
  return own.slice(best, best + texts.length);
}

/** How many lines identify a place, since one alone may be a brace or a blank. */
const BEARING = 4;

/** What a line of an earlier diff has become. */
export function lineNow(before: Line[], line: Line, lines: Line[]): Line | undefined {
  if (before === lines) return line;
  const side = sideOf(line);
  const last = before[before.indexOf(line) + BEARING] ?? line;
  return (
    linesAt(lines, spotBetween(before, line, last, side))[0] ?? linesAt(lines, spotBetween(before, line, line, side))[0]
  );
}

export function spotLabel({ side, line, quote }: Spot): string {
  const last = line + quote.split('\n').length - 1;
  return `${line}${last > line ? `–${last}` : ''}${side === 'old' ? ' (before)' : ''}`;
}
