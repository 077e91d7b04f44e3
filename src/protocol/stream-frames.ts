import { PaddockError } from './errors.ts';
import { decodeFrame, FRAME_HEADER, type Frame, writeFrame } from './frames.ts';

const PREFIX = 4;

/** Cuts a byte stream into length-prefixed frames, copying only those that span chunks, and those once. */
export class FrameReader {
  #held: Buffer[] = [];
  #heldBytes = 0;
  #needed = PREFIX;

  constructor(
    private readonly maxFrame: number,
    private readonly onFrame: (frame: Frame) => void,
  ) {}

  /** `chunk` may be reused after the call. */
  push(chunk: Buffer): void {
    if (this.#heldBytes + chunk.length < this.#needed) {
      this.#hold(chunk);
      return;
    }
    const bytes = this.#heldBytes > 0 ? Buffer.concat([...this.#held, chunk]) : chunk;
    this.#held = [];
    this.#heldBytes = 0;
    for (let start = 0; ; start += this.#needed) {
      const available = bytes.length - start;
      this.#needed = PREFIX + (available < PREFIX ? 0 : bytes.readUInt32LE(start));
      if (this.#needed > PREFIX + this.maxFrame) throw new PaddockError('limit', 'Frame too large.');
      if (available < this.#needed) {
        if (available > 0) this.#hold(bytes.subarray(start));
        return;
      }
      this.onFrame(decodeFrame(bytes.subarray(start + PREFIX, start + this.#needed)));
    }
  }

  #hold(chunk: Buffer): void {
    this.#held.push(Buffer.from(chunk));
    this.#heldBytes += chunk.length;
  }
}

export function prefixedFrame(frame: Frame): Buffer {
  const length = FRAME_HEADER + frame.body.length;
  const bytes = Buffer.allocUnsafe(PREFIX + length);
  bytes.writeUInt32LE(length);
  writeFrame(frame, bytes, PREFIX);
  return bytes;
}
