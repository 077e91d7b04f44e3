import { type Line, type Row, type Side, sideOf } from './lines.ts';

/** The lines from `anchor` to `head` are selected. `lines` is the diff that they are of. */
export interface Cursor {
  lines: Line[];
  anchor: Line;
  head: Line;
  side: Side;
}

const isCode = (line: Line | undefined): line is Line => !!(line?.old || line?.new);

export const rowOf = (rows: Row[], line: Line | undefined): number =>
  line ? rows.findIndex((row) => row[0] === line || row[1] === line) : -1;

/** The first line of code from a row on, in a direction, on the wanted side where the row has one there. */
export function codeFrom(rows: Row[], start: number, step: 1 | -1, side: Side): Line | undefined {
  for (let index = start; rows[index]; index += step) {
    const code = (rows[index] as Row).filter(isCode);
    if (code.length > 0) return side === 'old' ? code[0] : code.at(-1);
  }
  return undefined;
}

export const cursorAt = (lines: Line[], line: Line, wanted: Side): Cursor => ({
  lines,
  anchor: line,
  head: line,
  side: line[wanted] ? wanted : sideOf(line),
});

/** The first change of the hunk after or before that of a line. */
export function nextHunk(lines: Line[], { section }: Line, step: 1 | -1): Line | undefined {
  const sections = lines.filter(({ kind }) => kind === 'heading').map((line) => line.section);
  return firstChange(lines, sections[sections.indexOf(section) + step]);
}

export const firstChange = (lines: Line[], section: Line['section'] | undefined): Line | undefined =>
  lines.find((line) => line.section === section && (line.kind === 'added' || line.kind === 'removed'));
