// The engine moves rows between the history and the screen by where the cursor is. An agent keeps its cursor above
// its status lines, and redraws its last screenful after a resize, which would repeat or lose the rows in between.

import { Data } from './abi.ts';
import type { Engine } from './engine.ts';
import { textFrom } from './format.ts';

const ORIGIN_MODE = 6;

/** Whether the screen is full, and its cursor can be moved and put back around a change to this height. */
export function fillsItsScreen(engine: Engine, newRows: number): boolean {
  const { rows } = engine.size;
  if (newRows === rows || engine.onAlternateScreen || engine.cursor.y < rows - newRows) return false;
  if (engine.mode(ORIGIN_MODE) || engine.get(Data.pendingWrap) || engine.continuation()?.length !== 0) return false;
  return textFrom(engine, Math.max(0, rows - 2)).trim() !== '';
}

/** Changes the height as if the cursor were on the last row. */
export function keepingBottom(engine: Engine, resize: () => void): void {
  const { x, y } = engine.cursor;
  const above = engine.size.rows - 1 - y;
  engine.write(Buffer.from(`\x1b[${engine.size.rows}d`));
  resize();
  engine.write(Buffer.from(`\x1b[${engine.cursor.y - above + 1};${x + 1}H`));
}
