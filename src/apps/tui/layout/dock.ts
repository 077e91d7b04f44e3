// A group's view: its main agent, and a dock of workers beside that.

import type { Size } from '../../../protocol/pane.ts';
import { stack, type Tree } from './splits.ts';

/** The room, with the summary and the status line, from which there is a dock. */
export const WIDE: Size = { cols: 120, rows: 32 };

export const SUMMARY_ROWS = 4;

/** Leaves that stand for no pane. */
export const SLOTS = { main: 'no main', workers: 'no workers', more: 'more workers' };

/** A worker with fewer rows than this, its title included, shows too little to be of use. */
const LEAST_ROWS = 6;
const DOCK = { share: 0.38, most: 90 };

/** While one worker is selected, this many others keep a row for their titles. */
const MOST_TITLES = 4;

function dockRows(workers: string[], selected: number, rows: number): { leaf: string; rows: number }[] {
  if (workers.length === 0) return [{ leaf: SLOTS.workers, rows }];
  const perPage = selected === -1 ? Math.floor((rows - 1) / LEAST_ROWS) : MOST_TITLES + 1;
  const first = Math.max(0, Math.min(selected - (selected % perPage), workers.length - perPage));
  const shown = workers.slice(first, first + perPage);
  const more = shown.length < workers.length ? [{ leaf: SLOTS.more, rows: 1 }] : [];
  const room = rows - more.length;
  const edge = (index: number) => Math.round((index * room) / shown.length);
  const rowsOf = (index: number) => {
    if (selected === -1) return edge(index + 1) - edge(index);
    return first + index === selected ? room - shown.length + 1 : 1;
  };
  return [...shown.map((leaf, index) => ({ leaf, rows: rowsOf(index) })), ...more];
}

/** A selected worker takes the dock's height. */
export function dockPreset(
  main: string | undefined,
  workers: string[],
  selected: string | undefined,
  room: Size,
): Tree {
  const dockCols = Math.min(Math.floor(room.cols * DOCK.share), DOCK.most);
  const at = selected === undefined ? -1 : workers.indexOf(selected);
  return {
    direction: 'right',
    share: (room.cols - dockCols - 1) / (room.cols - 1),
    first: main ?? SLOTS.main,
    second: stack(dockRows(workers, at, room.rows)) ?? SLOTS.workers,
  };
}
