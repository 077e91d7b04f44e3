import type { Size } from '../../../protocol/pane.ts';

export const MINIMUM: Size = { cols: 40, rows: 12 };

export interface Rect extends Size {
  left: number;
  top: number;
}

export interface Point {
  x: number;
  y: number;
}

export const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(value, most));

export const atLeast = (size: Size, least: Size): boolean => size.cols >= least.cols && size.rows >= least.rows;

export const contains = ({ left, top, cols, rows }: Rect, { x, y }: Point): boolean =>
  x >= left && x < left + cols && y >= top && y < top + rows;

/** The first rows of a rectangle, and the rest. A negative count gives the rest that many. */
export function splitRows(rect: Rect, count: number): [Rect, Rect] {
  const rows = count < 0 ? rect.rows + count : count;
  return [
    { ...rect, rows },
    { ...rect, top: rect.top + rows, rows: rect.rows - rows },
  ];
}

/** The first columns of a rectangle, one for a divider, and the rest. */
export function splitCols(rect: Rect, cols: number): [Rect, Rect, Rect] {
  return [
    { ...rect, cols },
    { ...rect, left: rect.left + cols, cols: 1 },
    { ...rect, left: rect.left + cols + 1, cols: rect.cols - cols - 1 },
  ];
}
