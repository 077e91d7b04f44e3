import { ByteWriter } from './bytes.ts';
import { CellEncoder } from './cell-encoder.ts';
import type { Engine } from './engine.ts';
import { rowText } from './format.ts';

/** The screen as text, cut in two at the cursor. Rows end in `\n`. */
export interface AroundCursor {
  before: string;
  after: string;
  visible: boolean;
  /** Whether what follows the cursor is faint, as a hint or a suggestion is. */
  faint: boolean;
}

function isFaint(engine: Engine, x: number, y: number): boolean {
  const out = new ByteWriter();
  // The first cell may be a cursor that the program draws itself.
  new CellEncoder(engine, out).write(y, x, Math.min(x + 3, engine.size.cols));
  return /\x1b\[0(;[13])*;2[;m]/.test(out.bytes.toString().replace(/;[345]8;(5;\d+|2;\d+;\d+;\d+)/g, ''));
}

/** `width` leaves out the columns from there on. */
export function aroundCursor(engine: Engine, width = engine.size.cols): AroundCursor {
  const { x, y, visible } = engine.cursor;
  const rows = Array.from({ length: engine.size.rows }, (_, row) => rowText(engine, row, width));
  const start = rowText(engine, y, Math.min(x, width));
  return {
    before: [...rows.slice(0, y), start].join('\n'),
    after: [rows[y]?.slice(start.length), ...rows.slice(y + 1)].join('\n'),
    visible,
    faint: isFaint(engine, x, y),
  };
}
