import type { Terminal } from '@xterm/xterm';
import type { Size } from '../../../protocol/pane.ts';
import { fontOptions } from './appearance.ts';

/** Smaller text cannot be read, so past this a pane pans. */
const SMALLEST_FONT = 9;

/** Rows are rounded up to whole pixels. */
const MARGIN = 0.95;

/** A pane that this window sizes is too large only until the server has resized it. */
const PATIENCE_MS = 700;

/** Shrinks the text of a pane that another client has made larger than the room here. */
export class Scaling {
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly terminal: Terminal) {}

  /** `room` is in cells of the font that the user chose. */
  fit(room: Size | null): void {
    clearTimeout(this.#timer);
    const { cols, rows, options } = this.terminal;
    const chosen = fontOptions().fontSize;
    const scale = room ? Math.min(room.cols / cols, room.rows / rows) : 1;
    const apply = () => {
      options.fontSize = scale >= 1 ? chosen : Math.max(Math.min(SMALLEST_FONT, chosen), chosen * scale * MARGIN);
    };
    if (scale < 1) this.#timer = setTimeout(apply, PATIENCE_MS);
    else if (room) apply();
  }
}
