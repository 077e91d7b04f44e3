// Panes side by side and one above the other. All that changes a tree gives a new one.

import type { Size } from '../../../protocol/pane.ts';
import { clamp, type Rect, splitCols, splitRows } from './rect.ts';

export type Direction = 'right' | 'down';
export type Side = 'left' | 'right' | 'up' | 'down';

export interface Split {
  direction: Direction;
  /** How much of the room the first has, from 0 to 1. */
  share: number;
  first: Tree;
  second: Tree;
}

/** A leaf is the id of a pane, or that of a task for whichever pane its agent has. */
export type Tree = string | Split;

/** With its title row. A pane is of no use in less. */
export const LEAST_CELL: Size = { cols: 12, rows: 3 };

export interface Cell {
  leaf: string;
  rect: Rect;
}

export interface Border {
  split: Split;
  /** The room of the whole split. */
  within: Rect;
  /** The divider, or for a split downwards the title row of the lower part. */
  rect: Rect;
}

export interface Arrangement {
  cells: Cell[];
  /** An outer one comes before those within it. */
  borders: Border[];
}

export const leavesOf = (tree: Tree): string[] =>
  typeof tree === 'string' ? [tree] : [...leavesOf(tree.first), ...leavesOf(tree.second)];

function replaced(tree: Tree, part: Tree, by: Tree): Tree {
  if (tree === part) return by;
  if (typeof tree === 'string') return tree;
  return { ...tree, first: replaced(tree.first, part, by), second: replaced(tree.second, part, by) };
}

export const withSplit = (tree: Tree, at: string, direction: Direction, leaf: string): Tree =>
  replaced(tree, at, { direction, share: 0.5, first: at, second: leaf });

/** What goes leaves its room to its neighbour. */
export function keeping(tree: Tree, keeps: (leaf: string) => boolean): Tree | undefined {
  if (typeof tree === 'string') return keeps(tree) ? tree : undefined;
  const [first, second] = [keeping(tree.first, keeps), keeping(tree.second, keeps)];
  return first === undefined || second === undefined ? (first ?? second) : { ...tree, first, second };
}

/** The cells that a split shares out. */
const spanOf = (direction: Direction, { cols, rows }: Size) => (direction === 'right' ? cols - 1 : rows);

/** One above the other, each with exactly that many rows. */
export function stack(leaves: { leaf: string; rows: number }[]): Tree | undefined {
  const [top, ...rest] = leaves;
  const second = top && stack(rest);
  if (!top || second === undefined) return top?.leaf;
  const all = leaves.reduce((sum, { rows }) => sum + rows, 0);
  return { direction: 'down', share: top.rows / all, first: top.leaf, second };
}

export function arrange(tree: Tree, within: Rect): Arrangement {
  if (typeof tree === 'string') return { cells: [{ leaf: tree, rect: within }], borders: [] };
  const length = Math.round(tree.share * spanOf(tree.direction, within));
  const [upper, lower] = splitRows(within, length);
  const [first, rect, second] =
    tree.direction === 'right' ? splitCols(within, length) : [upper, { ...lower, rows: 1 }, lower];
  const parts = [arrange(tree.first, first), arrange(tree.second, second)];
  return {
    cells: parts.flatMap(({ cells }) => cells),
    borders: [{ split: tree, within, rect }, ...parts.flatMap(({ borders }) => borders)],
  };
}

export const fits = ({ cells }: Arrangement): boolean =>
  cells.every(({ rect }) => rect.cols >= LEAST_CELL.cols && rect.rows >= LEAST_CELL.rows);

/** The column of a divider, or the row of a title. */
export const positionOf = ({ split, rect }: Border): number => (split.direction === 'right' ? rect.left : rect.top);

/** Moves a border of `tree` towards a column or a row, as far as leaves every pane room. */
export function withBorderAt(tree: Tree, border: Border, wanted: number): Tree {
  const { split, within } = border;
  const [start, span] = [split.direction === 'right' ? within.left : within.top, spanOf(split.direction, within)];
  const from = positionOf(border);
  for (let to = clamp(wanted, start, start + span); to !== from; to += Math.sign(from - to)) {
    const moved = { ...split, share: (to - start) / span };
    if (fits(arrange(moved, within))) return replaced(tree, split, moved);
  }
  return tree;
}

/** The innermost border of that direction around a leaf. */
export const borderAround = ({ borders }: Arrangement, leaf: string, direction: Direction): Border | undefined =>
  borders.findLast(({ split }) => split.direction === direction && leavesOf(split).includes(leaf));

const overlap = (start: number, length: number, otherStart: number, otherLength: number) =>
  Math.min(start + length, otherStart + otherLength) - Math.max(start, otherStart);

/** Of the leaves that touch that side of one, the one that has most of it. */
export function neighbour({ cells }: Arrangement, leaf: string, side: Side): string | undefined {
  const own = cells.find((cell) => cell.leaf === leaf)?.rect;
  if (!own) return undefined;
  const contact = ({ rect }: Cell) => {
    const [first, second] = side === 'left' || side === 'up' ? [rect, own] : [own, rect];
    if (side === 'left' || side === 'right')
      return first.left + first.cols + 1 === second.left ? overlap(own.top, own.rows, rect.top, rect.rows) : 0;
    return first.top + first.rows === second.top ? overlap(own.left, own.cols, rect.left, rect.cols) : 0;
  };
  return cells.filter((cell) => contact(cell) > 0).sort((a, b) => contact(b) - contact(a))[0]?.leaf;
}
