import type { Terminal } from '@xterm/xterm';
import type { Size } from '../../../protocol/pane.ts';
import { anchorOf, rowOf } from './scroll-anchor.ts';
import { concatenate, slicesOf } from './slices.ts';

/**
 * A reset empties the DOM renderer's rows at once, and they are not drawn again until the last slice is in. This gives
 * the way to put the old ones back. A WebGL canvas has no rows, and keeps its pixels.
 */
function keepPicture({ element }: Terminal): () => void {
  const rows = [...(element?.querySelectorAll('.xterm-rows > div') ?? [])].map((row) => ({
    row,
    cells: [...row.childNodes],
  }));
  return () => {
    for (const { row, cells } of rows) row.replaceChildren(...cells);
  };
}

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

  /** Keys typed between slices would be encoded without the program's modes, so only a view's first replay is `sliced`. */
  endReplay({ sliced, parsed }: { sliced: boolean; parsed?: (() => void) | undefined }): void {
    if (!this.#replay) return;
    const { terminal } = this;
    const { size, chunks } = this.#replay;
    this.#replay = undefined;
    const anchor = anchorOf(terminal.buffer.active, terminal.cols);
    if (size.cols !== terminal.cols || size.rows !== terminal.rows) {
      // xterm.js parses earlier writes before it resizes.
      terminal.resize(size.cols, size.rows);
      // It parses the first write after input at once, so its own reflow of the old text is never painted.
      terminal.input('');
    }
    const writes = sliced ? slicesOf(concatenate(chunks)) : [concatenate(chunks)];
    const last = writes.pop() as Uint8Array;
    for (const [index, slice] of writes.entries())
      terminal.write(slice, index === 0 ? keepPicture(terminal) : undefined);
    terminal.write(last, () => {
      if (anchor) terminal.scrollToLine(rowOf(anchor, terminal.buffer.active, terminal.cols));
      parsed?.();
    });
  }
}
