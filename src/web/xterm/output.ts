import type { Terminal } from '@xterm/xterm';
import type { Size } from '../../protocol/pane.ts';
import { placeOf, rowOf } from './place.ts';

/** Writes a view's output to xterm.js. A replay is held until it is whole, so no frame shows a part of it. */
export class Output {
  #replay: { size: Size; chunks: Uint8Array[] } | undefined;

  constructor(private readonly terminal: Terminal) {}

  beginReplay(size: Size): void {
    this.#replay = { size, chunks: [] };
  }

  write(bytes: Uint8Array, shown: () => void): void {
    if (this.#replay) {
      this.#replay.chunks.push(bytes);
      // The server waits for this before it sends the rest.
      shown();
    } else {
      this.terminal.write(bytes, shown);
    }
  }

  endReplay(): void {
    if (!this.#replay) return;
    const { terminal } = this;
    const { size, chunks } = this.#replay;
    this.#replay = undefined;
    const place = placeOf(terminal.buffer.active, terminal.cols);
    if (size.cols !== terminal.cols || size.rows !== terminal.rows) {
      // xterm.js parses earlier writes before it resizes.
      terminal.resize(size.cols, size.rows);
      // It parses the first write after input at once, so its own reflow of the old text is never painted.
      terminal.input('');
    }
    terminal.write(concatenate(chunks), () => {
      if (place) terminal.scrollToLine(rowOf(place, terminal.buffer.active, terminal.cols));
    });
  }
}

function concatenate(chunks: Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(chunks.reduce((sum, { length }) => sum + length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    whole.set(chunk, offset);
    offset += chunk.length;
  }
  return whole;
}
