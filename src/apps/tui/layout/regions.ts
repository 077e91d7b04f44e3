import type { Size } from '../../../protocol/pane.ts';
import { SUMMARY_ROWS, WIDE } from './dock.ts';
import { atLeast, clamp, type Rect, splitCols, splitRows } from './rect.ts';

/** A narrower terminal has no room for the list. */
export const LEAST_COLS_FOR_LIST = 70;

const LIST = { share: 0.24, least: 22, most: 38 };

export interface Regions {
  /** All but the status. */
  body: Rect;
  list: { rect: Rect; divider: Rect } | undefined;
  panes: Rect;
  /** Under a group's dock. */
  summary: Rect | undefined;
  /** Two rows where a group shows one pane alone, which then has no title. */
  status: Rect;
}

/** `group` is for a group's view: with its dock if there is room, or with one pane `alone`. */
export function regionsOf(size: Size, shown: { list: boolean; group: 'dock' | 'alone' | undefined }): Regions {
  const hasList = shown.list && size.cols >= LEAST_COLS_FOR_LIST;
  const listCols = hasList ? clamp(Math.floor(size.cols * LIST.share), LIST.least, LIST.most) : -1;
  const hasDock = shown.group === 'dock' && atLeast({ ...size, cols: size.cols - listCols - 1 }, WIDE);
  const [body, status] = splitRows({ ...size, left: 0, top: 0 }, shown.group && !hasDock ? -2 : -1);
  const [rect, divider, rest] = splitCols(body, listCols);
  const [panes, summary] = hasDock ? splitRows(rest, -SUMMARY_ROWS) : [rest, undefined];
  return { body, list: hasList ? { rect, divider } : undefined, panes, summary, status };
}
