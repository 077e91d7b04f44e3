import type { TextLine } from '../../../protocol/lines.ts';
import { printable, printableLines } from '../../../protocol/text.ts';
import { head, type Line, lineWidth, type Span, type Style } from '../chrome/line.ts';

/** One row of a conversation. Its margin is decoration, which is neither searched nor copied. */
export interface Row extends TextLine {
  margin: Line;
  spans: Line;
}

export const BLANK: Row = { margin: [], spans: [], text: '', wraps: false };

/** Deep nesting is cut off at the edge, rather than squeezed to nothing. */
const LEAST_COLS = 8;

const textOf = (line: Line) => line.map(([text]) => text).join('');

export const rowOf = (spans: Line, wraps = false): Row => ({ margin: [], spans, text: textOf(spans), wraps });

/** A log's text, with no control character but the line feed. */
export const cleaned = (text: string): string => printableLines(text).replaceAll('\t', '    ');

/** The part of a line between two offsets in its text. */
export function sliced(line: Line, from: number, to = Number.POSITIVE_INFINITY): Line {
  let end = 0;
  return line.flatMap(([text, style]): Span[] => {
    const start = end;
    end += text.length;
    return end > from && start < to ? [[text.slice(Math.max(0, from - start), to - start), style]] : [];
  });
}

function linesOf(spans: Line): Line[] {
  const lines: Span[][] = [[]];
  for (const [text, style] of spans)
    for (const [index, part] of text.split('\n').entries()) {
      if (index > 0) lines.push([]);
      lines.at(-1)?.push([printable(part), style]);
    }
  return lines;
}

/** Breaks styled text into rows, after a space where it can. Joining them gives the text back. */
export function wrapped(spans: Line, cols: number): Row[] {
  return linesOf(spans).flatMap((line) => {
    const text = textOf(line);
    const rows: Row[] = [];
    for (let start = 0; start < text.length || rows.length === 0; ) {
      const most = head(text.slice(start), Math.max(cols, LEAST_COLS));
      const space = start + most.length < text.length ? most.lastIndexOf(' ') : -1;
      const end = start + (space > 0 && most.slice(0, space).trim() ? space + 1 : most.length);
      rows.push(rowOf(sliced(line, start, end), end < text.length));
      start = end;
    }
    return rows;
  });
}

export const plainRows = (text: string, cols: number, style?: Style): Row[] =>
  wrapped([[cleaned(text).trimEnd(), style]], cols);

/** Lays rows out beside a mark, which is on the first of them, or with `repeated` on all. */
export function withMark(mark: Span, cols: number, layOut: (cols: number) => Row[], { repeated = false } = {}): Row[] {
  const width = lineWidth([mark]);
  return layOut(cols - width).map((row, index) => ({
    ...row,
    margin: [index === 0 || repeated ? mark : [' '.repeat(width)], ...row.margin],
  }));
}
