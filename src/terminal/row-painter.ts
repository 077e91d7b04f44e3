import type { HistoryWindow } from '../protocol/contract/views.ts';
import type { Size } from '../protocol/pane.ts';
import { ByteWriter } from './bytes.ts';
import { CellEncoder } from './cell-encoder.ts';
import { Damage } from './damage.ts';
import type { Engine } from './engine.ts';
import { textFrom } from './format.ts';
import type { FrozenHistory, HistoryLine } from './frozen-history.ts';
import { PLAIN } from './style.ts';

/** A rectangle of another terminal's screen. */
export interface Canvas extends Size {
  left: number;
  top: number;
  /** Whether that terminal's cursor belongs here. If not, painting leaves it where it was. */
  cursor: boolean;
  /** Shows the end of the screen's text, with blank rows closed up, wherever the cursor is. */
  compact?: boolean | undefined;
}

/** The last rows that have text, and one of each run of blank rows between them. A full-screen agent leaves many. */
function compactRows(engine: Engine, most: number): number[] {
  const blank = textFrom(engine, 0)
    .trimEnd()
    .split('\n')
    .map((text) => text.trim() === '');
  return [...blank.keys()].filter((row) => !blank[row] || blank[row - 1] === false).slice(-most);
}

/** Keeps a canvas showing an engine's screen, by painting the rows that changed. Its output sets no input mode. */
export class RowPainter {
  /** The cell of the screen that is at the canvas's top left. */
  origin = { x: 0, y: 0 };
  #paintedAt = -1;
  /** The row of the screen that each row of the canvas shows. */
  #shown: number[] = [];
  #cursor = { place: '', shape: -1 };

  constructor(
    readonly engine: Engine,
    readonly canvas: Canvas,
  ) {}

  /** What brings the canvas up to date: everything the first time, and nothing if nothing changed. */
  paint(): Buffer {
    const { engine, canvas } = this;
    const damage = Damage.of(engine);
    const cursor = engine.cursor;
    this.#follow(cursor);
    const { x, y } = this.origin;

    const rows = canvas.compact ? compactRows(engine, canvas.rows) : undefined;
    const changed: { row: number; source: number }[] = [];
    for (let row = 0; row < canvas.rows; row++) {
      const source = rows ? (rows[row] ?? engine.size.rows) : y + row;
      if (source !== this.#shown[row] || (damage.changedAt[source] ?? 0) > this.#paintedAt)
        changed.push({ row, source });
      this.#shown[row] = source;
    }
    this.#paintedAt = damage.clock;

    const out = new ByteWriter();
    const encoder = new CellEncoder(engine, out);
    if (changed.length > 1) out.ascii('\x1b[?2026h');
    if (changed.length > 0) out.ascii(canvas.cursor ? PLAIN : `\x1b7${PLAIN}`);
    for (const { row, source } of changed) {
      out.ascii(`\x1b[${canvas.top + row + 1};${canvas.left + 1}H\x1b[${canvas.cols}X`);
      if (source < engine.size.rows)
        encoder.write(source, x, Math.min(x + canvas.cols, engine.size.cols), { left: canvas.left });
      encoder.resetStyle();
    }
    if (canvas.cursor) {
      const place = `\x1b[${canvas.top + cursor.y - y + 1};${canvas.left + cursor.x - x + 1}H\x1b[?25${cursor.visible ? 'h' : 'l'}`;
      const shape = damage.cursorShape;
      if (changed.length > 0 || place !== this.#cursor.place) out.ascii(place);
      if (shape !== this.#cursor.shape) out.ascii(`\x1b[${shape} q`);
      this.#cursor = { place, shape };
    } else if (changed.length > 0) out.ascii('\x1b8');
    if (changed.length > 1) out.ascii('\x1b[?2026l');
    return out.bytes;
  }

  /** A canvas smaller than the screen shows the part that holds the cursor. */
  #follow(cursor: { x: number; y: number }): void {
    const { cols, rows } = this.canvas;
    const x = cursor.x < cols ? 0 : Math.min(cursor.x - (cursor.x % Math.ceil(cols / 2)), this.engine.size.cols - cols);
    // A few rows below the cursor stay in view, since agents put their status there.
    const y = Math.max(0, Math.min(cursor.y + Math.min(4, rows), this.engine.size.rows) - rows);
    if (x !== this.origin.x || y !== this.origin.y) this.#paintedAt = -1;
    this.origin = { x, y };
  }
}

/** Paints columns of a line at the cursor, which is in column `left`, in reverse video and without their own styles. */
function paintMark({ engine, y }: HistoryLine, from: number, to: number, left: number): Buffer {
  const out = new ByteWriter();
  new CellEncoder(engine, out).write(y, from, Math.min(to, engine.size.cols), { left });
  const bare = out.bytes.toString().replace(/\x1b\[[\d;:]*[mX]|\x1b\]8;;.*?\x1b\\/g, '');
  return Buffer.from(`\x1b[7m${' '.repeat(to - from)}\x1b[${left + 1}G${bare}${PLAIN}`);
}

/** Fills a canvas with a part of a history, and leaves the cursor where it was. */
export function paintHistory(history: FrozenHistory, canvas: Canvas, { line, column, marks }: HistoryWindow): Buffer {
  const { left, top, cols, rows } = canvas;
  const out = new ByteWriter();
  out.ascii(`\x1b[?2026h\x1b7${PLAIN}`);
  for (let row = 0; row < rows; row++) {
    out.ascii(`\x1b[${top + row + 1};${left + 1}H\x1b[${cols}X`);
    const shown = history.lines[line + row];
    if (!shown) continue;
    const encoder = new CellEncoder(shown.engine, out);
    encoder.write(shown.y, column, Math.min(column + cols, history.columns), { left });
    encoder.resetStyle();
    for (const mark of marks.filter((mark) => mark.line === line + row)) {
      const [from, to] = [Math.max(mark.from, column), Math.min(mark.to, column + cols)];
      if (from >= to) continue;
      out.ascii(`\x1b[${left + from - column + 1}G`);
      out.append(paintMark(shown, from, to, left + from - column));
    }
  }
  out.ascii('\x1b8\x1b[?2026l');
  return out.bytes;
}
