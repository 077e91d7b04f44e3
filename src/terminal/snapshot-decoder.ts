// A line takes ten times the memory in the engine that it does in a snapshot. So a snapshot's screens are decoded at
// once, and its history can stay packed until it is read, while new output scrolls in below it.

import { DecoderOption, NO_VALUE, PointTag } from './abi.ts';
import { check, type Wasm } from './wasm.ts';

/** The longest half-received sequence that a snapshot carries. */
export const CONTINUATION_BYTES = 1024 * 1024;

export class SnapshotDecoder {
  /** The new terminal. Of the history it has only the rows that share a page with its screen. */
  readonly terminal: number;
  readonly #handle: number;
  #unread: Buffer;
  #oldestRow: number | undefined;

  constructor(
    private readonly wasm: Wasm,
    snapshot: Buffer,
  ) {
    const { api } = wasm;
    this.#unread = snapshot;
    wasm.handlers.source = (_context, target, capacity, outLength) => {
      const length = this.#unread.copy(wasm.bytes, target, 0, capacity);
      this.#unread = this.#unread.subarray(length);
      wasm.words([length], outLength);
      return true;
    };
    const handle = wasm.create((out) =>
      api.ghostty_snapshot_decoder_new(0, out, wasm.words([wasm.callback('source'), 0])),
    );
    api.ghostty_snapshot_decoder_set(handle, DecoderOption.continuationBytes, wasm.words([CONTINUATION_BYTES]));
    api.ghostty_snapshot_decoder_set(handle, DecoderOption.retainContinuation, wasm.words([1]));
    this.terminal = wasm.create((out) => api.ghostty_snapshot_decoder_ready(handle, out));
    this.#handle = handle;
  }

  /** The records that it has not decoded. */
  get unread(): Buffer {
    return this.#unread;
  }

  /** Puts the next page of history above the terminal's oldest row. False if there is no more. */
  decodePage(): boolean {
    const result = this.wasm.api.ghostty_snapshot_decoder_next(this.#handle);
    if (result !== NO_VALUE) check(result);
    return result !== NO_VALUE;
  }

  /** Keeps the rest for later. The terminal must be on its primary screen, with some history and two columns. */
  suspend(): void {
    const { wasm } = this;
    // The snapshot may be a small part of a long file.
    this.#unread = Buffer.from(this.#unread);
    // Erasing the history moves a tracked cell to the first column, so one in the second is tracked.
    this.#oldestRow = wasm.create((out) =>
      wasm.api.ghostty_terminal_grid_ref_track(this.terminal, wasm.words([PointTag.screen, 0, 1, 0]), out),
    );
  }

  /** Whether the row that the rest goes above has been erased or pushed out since, and so all that is older too. */
  get isOutdated(): boolean {
    const { wasm } = this;
    if (this.#oldestRow === undefined) return false;
    const result = wasm.api.ghostty_tracked_grid_ref_point(this.#oldestRow, PointTag.screen, wasm.scratch);
    return result !== 0 || wasm.bytes.readUInt16LE(wasm.scratch) === 0;
  }

  close(): void {
    const { api, handlers } = this.wasm;
    if (this.#oldestRow !== undefined) api.ghostty_tracked_grid_ref_free(this.#oldestRow);
    api.ghostty_snapshot_decoder_free(this.#handle);
    handlers.source = undefined;
  }
}
