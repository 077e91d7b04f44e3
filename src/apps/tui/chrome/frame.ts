import type { Point, Rect } from '../layout/rect.ts';
import { draw, fitted, type Line } from './line.ts';

/** All the chrome of one moment. Together with the panes it covers each cell once, so nothing is ever cleared. */
export class Frame {
  /** Where the chrome wants the cursor. `pane` leaves it to the pane that has input. */
  cursor: Point | 'pane' | 'hidden' = 'hidden';
  readonly #pieces = new Set<string>();

  /** Fills a rectangle with lines, from its top. */
  fill({ left, top, cols, rows }: Rect, lines: readonly Line[]): void {
    for (let row = 0; row < rows; row++) this.#pieces.add(draw(fitted(lines[row] ?? [], cols), left, top + row));
  }

  /** The output that turns an earlier frame into this one. It is empty if they are the same. */
  after(earlier: Frame | undefined): string {
    const drawn = earlier ? earlier.#pieces : new Set();
    const changed = [...this.#pieces].filter((piece) => !drawn.has(piece)).join('');
    const drawing = changed && `\x1b[?2026h\x1b7\x1b[?7l${changed}\x1b[0m\x1b[?7h\x1b8\x1b[?2026l`;
    const { cursor } = this;
    if (cursor === 'pane' || JSON.stringify(cursor) === JSON.stringify(earlier?.cursor)) return drawing;
    return drawing + (cursor === 'hidden' ? '\x1b[?25l' : `\x1b[${cursor.y + 1};${cursor.x + 1}H\x1b[0 q\x1b[?25h`);
  }
}
