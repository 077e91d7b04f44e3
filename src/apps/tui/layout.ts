import type { Size } from '../../protocol/pane.ts';

export const MINIMUM: Size = { cols: 40, rows: 12 };
export const WIDE: Size = { cols: 120, rows: 32 };
export const SUMMARY_ROWS = 4;

/** A dock tile with fewer rows than this, its title included, shows too little of an agent to be of use. */
const LEAST_TILE_ROWS = 6;
const DOCK = { share: 0.38, most: 90 };

export interface Rect extends Size {
  left: number;
  top: number;
}

export interface DockTile {
  /** Its place among the workers. */
  index: number;
  title: Rect;
  body: Rect;
}

export interface WideLayout {
  title: Rect;
  mainArea: Rect;
  divider: Rect;
  dock: Rect;
  tiles: DockTile[];
  /** A row for the workers that have no tile. */
  overflow: Rect | null;
  summary: Rect;
  status: Rect;
}

export const atLeast = (size: Size, least: Size): boolean => size.cols >= least.cols && size.rows >= least.rows;

export const contains = ({ left, top, cols, rows }: Rect, { x, y }: { x: number; y: number }): boolean =>
  x >= left && x < left + cols && y >= top && y < top + rows;

/** The first rows of a rectangle, and the rest. A negative count gives the rest that many. */
export function splitRows(rect: Rect, count: number): [Rect, Rect] {
  const rows = count < 0 ? rect.rows + count : count;
  return [
    { ...rect, rows },
    { ...rect, top: rect.top + rows, rows: rect.rows - rows },
  ];
}

/** One pane at full width, over a row for hints and the status line. */
export function singleLayout(size: Size): { mainArea: Rect; hint: Rect; status: Rect } {
  const [mainArea, bottom] = splitRows({ ...size, left: 0, top: 0 }, -2);
  const [hint, status] = splitRows(bottom, 1);
  return { mainArea, hint, status };
}

/** Of `count` workers, the dock shows the page that holds `selected`, or with `alone` only that one. */
export function wideLayout(size: Size, workers: { count: number; selected: number; alone: boolean }): WideLayout {
  const [above, status] = splitRows({ ...size, left: 0, top: 0 }, -1);
  const [body, summary] = splitRows(above, -SUMMARY_ROWS);
  const dockCols = Math.min(Math.floor(size.cols * DOCK.share), DOCK.most);
  const [title, mainArea] = splitRows({ ...body, cols: size.cols - dockCols - 1 }, 1);
  const dock = { ...body, left: size.cols - dockCols, cols: dockCols };

  const perPage = workers.alone ? 1 : Math.floor((dock.rows - 1) / LEAST_TILE_ROWS);
  const shown = Math.min(perPage, workers.count);
  const first = Math.min(workers.selected - (workers.selected % perPage), workers.count - shown);
  const [room, overflow] = shown < workers.count ? splitRows(dock, -1) : [dock, null];
  const edge = (tile: number) => Math.round((tile * room.rows) / shown);
  const tiles = Array.from({ length: shown }, (_, tile): DockTile => {
    const [title, body] = splitRows({ ...room, top: edge(tile), rows: edge(tile + 1) - edge(tile) }, 1);
    return { index: first + tile, title, body };
  });
  return {
    title,
    mainArea,
    divider: { ...body, left: mainArea.cols, cols: 1 },
    dock,
    tiles,
    overflow,
    summary,
    status,
  };
}
