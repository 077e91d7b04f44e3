import type { CommandName } from '../../../protocol/tui-keys.ts';
import { clamp, type Rect } from '../layout/rect.ts';
import type { TilePlacement } from '../tiles.ts';
import { Frame } from './frame.ts';
import { type Line, lineWidth } from './line.ts';

/** What a click there does. A later zone lies over an earlier one. */
export interface Zone {
  rect: Rect;
  /** The key of a task or a pane. */
  selects?: string;
  /** Set on a pane's own cells. */
  pane?: string;
  command?: CommandName;
}

/** One moment's chrome, the places of the panes between it, and what can be clicked. */
export class Composition {
  readonly frame = new Frame();
  readonly places: TilePlacement[] = [];
  readonly zones: Zone[] = [];
  overlay: Rect | undefined;
  list: Rect | undefined;
  /** From this row down, something that is drawn later covers all. */
  floor = Number.POSITIVE_INFINITY;

  visible(rect: Rect): Rect {
    return { ...rect, rows: clamp(this.floor - rect.top, 0, rect.rows) };
  }

  fill(rect: Rect, lines: readonly Line[]): void {
    this.frame.fill(this.visible(rect), lines);
  }

  /** As a block, so that the lines start in one column. */
  centre(rect: Rect, lines: Line[]): void {
    const indent = ' '.repeat(Math.max(0, (rect.cols - Math.max(...lines.map(lineWidth))) >> 1));
    const above = Array<Line>(Math.max(0, (rect.rows - lines.length) >> 1)).fill([]);
    this.fill(rect, [...above, ...lines.map((line): Line => [[indent], ...line])]);
  }

  addZone(zone: Zone): void {
    this.zones.push({ ...zone, rect: this.visible(zone.rect) });
  }
}
