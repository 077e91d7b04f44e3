// Where the mouse of the terminal workspace goes.

import { MOUSE_TRACKING_MODES } from '../../protocol/input-modes.ts';
import { runCommand } from './commands/index.ts';
import { clamp, contains } from './layout/rect.ts';
import { withBorderAt } from './layout/splits.ts';
import { encodeMouse, isRightButton, type Mouse } from './reports.ts';
import type { Tui } from './tui.ts';

const WHEEL_ROWS = 3;

/** A drag belongs to whatever got its press, wherever it goes. A border is known by its place among all. */
type Drag = { of: 'program' | 'reader' } | { of: 'border'; index: number } | { of: 'text'; press: Mouse };

export class WorkspaceMouse {
  #drag: Drag | undefined;

  constructor(private readonly tui: Tui) {}

  take(mouse: Mouse): void {
    const { action } = mouse;
    if (action === 'drag' || action === 'release') this.#dragged(mouse);
    else if (this.#forward(mouse)) this.#drag = action === 'press' ? { of: 'program' } : this.#drag;
    else if (action === 'press') this.#drag = this.#pressed(mouse);
    else if (action === 'wheel-up' || action === 'wheel-down') this.#wheeled(mouse);
  }

  /** Passes an event on to the program that has input, if it is in that pane and the program wants the mouse. */
  #forward(mouse: Mouse, { anywhere = false } = {}): boolean {
    const tile = this.tui.receiver;
    if (!tile?.modes.enabled.some((mode) => MOUSE_TRACKING_MODES.includes(mode))) return false;
    const { rect, height } = tile.place;
    if (!anywhere && !contains({ ...rect, rows: height }, mouse)) return false;
    const x = clamp(mouse.x - rect.left, 0, rect.cols - 1) + tile.origin.x;
    const y = clamp(mouse.y - rect.top, 0, height - 1) + tile.origin.y;
    const bytes = encodeMouse({ ...mouse, x, y }, tile.modes);
    if (bytes) tile.view.write(bytes);
    return true;
  }

  #pressed(mouse: Mouse): Drag | undefined {
    const { tui } = this;
    const { overlay: page, zones } = tui.display.composition;
    const { overlay, history } = tui.cover;
    const zone = zones.findLast(({ rect }) => contains(rect, mouse));
    tui.typing.startOver();
    if (overlay && page && contains(page, mouse)) {
      if (!overlay.mouse?.(mouse)) overlay.click?.(mouse.y - page.top, tui.state, mouse.x - page.left);
      return { of: 'reader' };
    }
    const isInTarget = zone?.pane !== undefined && zone.pane === tui.target?.id;
    if (zone?.selects && !isInTarget) tui.select(zone.selects);
    const command = zone?.selects && isRightButton(mouse) ? 'menu' : zone?.command;
    if (command) {
      runCommand(tui, command);
      return undefined;
    }
    const index =
      overlay || tui.selection.zoomed ? -1 : tui.arrangement.borders.findIndex(({ rect }) => contains(rect, mouse));
    if (index !== -1) return { of: 'border', index };
    if (isInTarget && history) history.mouse(mouse);
    return isInTarget && history ? { of: 'reader' } : zone?.pane ? { of: 'text', press: mouse } : undefined;
  }

  #dragged(mouse: Mouse): void {
    const { tui } = this;
    const drag = this.#drag;
    if (mouse.action === 'release') this.#drag = undefined;
    if (drag?.of === 'program') this.#forward(mouse, { anywhere: true });
    else if (drag?.of === 'reader') (tui.cover.overlay ?? tui.cover.history)?.mouse?.(mouse);
    else if (drag?.of === 'border' && mouse.action === 'drag') this.#moveBorder(drag.index, mouse);
    else if (drag?.of === 'text' && mouse.action === 'drag') {
      const reader = tui.readHistory({ first: 'scrollback', forOneCopy: true });
      for (const event of [drag.press, mouse]) reader?.mouse(event);
      this.#drag = { of: 'reader' };
    }
  }

  #moveBorder(index: number, { x, y }: Mouse): void {
    const { tui } = this;
    const [{ tree }, border] = [tui.view, tui.arrangement.borders[index]];
    if (tree && border) tui.saveSplits(withBorderAt(tree, border, border.split.direction === 'right' ? x : y));
  }

  #wheeled(mouse: Mouse): void {
    const { tui } = this;
    const { list, zones } = tui.display.composition;
    const { overlay, history } = tui.cover;
    const isUp = mouse.action === 'wheel-up';
    const zone = zones.findLast(({ rect }) => contains(rect, mouse));
    if (list && contains(list, mouse)) tui.list.scroll(isUp ? -WHEEL_ROWS : WHEEL_ROWS);
    else if (overlay) overlay.mouse?.(mouse) || overlay.key(isUp ? 'Up' : 'Down', tui.state);
    else if (history) history.mouse(mouse);
    else if (isUp && zone?.pane) {
      if (zone.pane !== tui.target?.id) tui.select(zone.pane);
      tui.readHistory({ passing: true })?.mouse(mouse);
    }
    tui.changed();
  }
}
