import { type IDimensions, Terminal } from '@xterm/xterm';
import { LIMITS } from '../../../protocol/limits.ts';
import type { Size } from '../../../protocol/pane.ts';
import { fontOptions } from './appearance.ts';

/** Pixels around the cells. The right side holds the scroll bar. */
export const INSET = { top: 6, right: 14, bottom: 2, left: 10 };

/** That of `.pane-footer`, in pixels. */
export const FOOTER_HEIGHT = 22;

const clamp = (cells: number, limit: number) => Math.max(2, Math.min(Math.floor(cells), limit));

let cell: IDimensions | undefined;

/** Measured on a wide terminal of its own, since xterm.js rounds a screen's width and derives the cell's from that. */
function measureCell(): IDimensions {
  const terminal = new Terminal({ ...fontOptions(), cols: LIMITS.cols, rows: 20 });
  terminal.open(document.createElement('div'));
  const measured = terminal.dimensions?.css.cell as IDimensions;
  terminal.dispose();
  return measured;
}

let measuredFor = '';

/** The cells that fit in a box of this many pixels. */
export function roomIn({ width, height }: IDimensions): Size {
  const conditions = `${devicePixelRatio} ${fontOptions().fontSize}`;
  if (!cell || measuredFor !== conditions) cell = measureCell();
  measuredFor = conditions;
  return {
    cols: clamp((width - INSET.left - INSET.right) / cell.width, LIMITS.cols),
    rows: clamp((height - INSET.top - INSET.bottom) / cell.height, LIMITS.rows),
  };
}
