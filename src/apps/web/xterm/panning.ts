import type { Terminal } from '@xterm/xterm';
import { INSET } from './room.ts';

/** Agents draw their choices and status under the cursor. */
const ROWS_UNDER_CURSOR = 4;

/** A pane that another client has sized can be larger than the room here. Its frame then scrolls. */
export class Panning {
  #following = true;
  #touch: Touch | undefined;

  constructor(
    private readonly terminal: Terminal,
    private readonly frame: HTMLElement,
  ) {
    frame.addEventListener('scroll', () => {
      this.#following = frame.scrollTop >= this.#cursorOffset() - 1;
    });
    // xterm.js takes every touch for its history, which stops the browser from panning.
    frame.addEventListener('touchstart', ({ touches }) => this.#drag(undefined, touches[0]), { passive: true });
    frame.addEventListener('touchmove', ({ touches }) => this.#drag(this.#touch, touches[0]), { passive: true });
  }

  /** Keeps the rows around the cursor in sight, unless the user has panned up from them. */
  follow(): void {
    if (this.#following) this.frame.scrollTop = this.#cursorOffset();
  }

  #cursorOffset(): number {
    const { buffer, rows, dimensions } = this.terminal;
    const rowsNeeded = Math.min(buffer.active.cursorY + 1 + ROWS_UNDER_CURSOR, rows);
    return INSET.top + rowsNeeded * (dimensions?.css.cell.height ?? 0) + INSET.bottom - this.frame.clientHeight;
  }

  #drag(from: Touch | undefined, to: Touch | undefined): void {
    if (from && to) this.frame.scrollBy(from.clientX - to.clientX, from.clientY - to.clientY);
    this.#touch = to;
  }
}
