// A replay rebuilds the whole buffer, perhaps at another width and with more output, so a reader's place is kept as text.

import type { Terminal } from '@xterm/xterm';

type Buffer = Terminal['buffer']['active'];

/** Enough lines to tell apart the blank and repeated ones of ordinary output. */
const CONTEXT_LINES = 3;

export interface ScrollAnchor {
  /** The lines from the top of the view on. */
  lines: string[];
  linesFromEnd: number;
  /** How far into the first line the view starts, when that line wraps. */
  cellsIn: number;
}

/** The buffer's lines as the program wrote them, each with the row where it starts. */
function unwrap(buffer: Buffer): { row: number; text: string }[] {
  const lines: { row: number; text: string }[] = [];
  for (let row = 0; row < buffer.length; row++) {
    const line = buffer.getLine(row);
    // Spaces are left out: reflow adds and drops them at the ends of rows.
    const text = line?.translateToString(true).replaceAll(' ', '') ?? '';
    const last = lines.at(-1);
    if (last && line?.isWrapped) last.text += text;
    else lines.push({ row, text });
  }
  return lines;
}

/** Null while the view follows the output. */
export function anchorOf(buffer: Buffer, cols: number): ScrollAnchor | null {
  if (buffer.viewportY >= buffer.baseY) return null;
  const lines = unwrap(buffer);
  const top = lines.findLastIndex(({ row }) => row <= buffer.viewportY);
  return {
    lines: lines.slice(top, top + CONTEXT_LINES).map(({ text }) => text),
    linesFromEnd: lines.length - top,
    cellsIn: (buffer.viewportY - (lines[top]?.row ?? 0)) * cols,
  };
}

/** The row of the nearest lines that read the same. If they have left the history, its first row. */
export function rowOf(anchor: ScrollAnchor, buffer: Buffer, cols: number): number {
  const lines = unwrap(buffer);
  const expected = lines.length - anchor.linesFromEnd;
  let best = { row: 0, distance: Number.POSITIVE_INFINITY };
  for (const [index, { row }] of lines.entries()) {
    const distance = Math.abs(index - expected);
    if (distance < best.distance && anchor.lines.every((text, offset) => lines[index + offset]?.text === text)) {
      best = { row: row + Math.floor(anchor.cellsIn / cols), distance };
    }
  }
  return best.row;
}
