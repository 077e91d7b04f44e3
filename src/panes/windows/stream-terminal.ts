import type { Readable, Writable } from 'node:stream';
import { CLOSED } from '../../platform/native-interface.ts';
import type { Size } from '../../protocol/pane.ts';
import type { Terminal } from '../terminals.ts';

/** Only so much input is given to the system at once, so that the rest can still be taken back. */
const PIECE_BYTES = 4096;

export interface Console {
  input: Writable;
  output: Readable;
  readonly foreground: number;
  copyTo(address: number, bytes: Buffer): void;
  resize(size: Size): void;
  hangUp(): void;
}

/** A terminal over a pair of streams. Output that is not read holds the program up, as on a pty. */
export class StreamTerminal implements Terminal {
  onReadable: () => void = () => {};
  backlog = 0;

  #queue: Buffer[] = [];
  #drained: (() => void)[] = [];
  #sending = false;
  #watching = true;
  #open = true;
  #telling: NodeJS.Immediate | undefined;

  constructor(private readonly console: Console) {
    for (const event of ['readable', 'close']) console.output.on(event, () => this.#tellSoon());
  }

  set watching(on: boolean) {
    this.#watching = on;
    this.#tellSoon();
  }

  get foreground(): number {
    return this.#open ? this.console.foreground : 0;
  }

  read(address: number, length: number): number {
    const { output } = this.console;
    if (!this.#open || output.destroyed) return CLOSED;
    const bytes: Buffer | null = output.read(Math.min(length, output.readableLength));
    if (!bytes) return 0;
    this.console.copyTo(address, bytes);
    this.#tellSoon();
    return bytes.length;
  }

  write(bytes: Uint8Array): void {
    if (!this.#open) return;
    for (let at = 0; at < bytes.length; at += PIECE_BYTES)
      this.#queue.push(Buffer.from(bytes.subarray(at, at + PIECE_BYTES)));
    this.backlog += bytes.length;
    if (!this.#sending) this.#send();
  }

  drained(): Promise<void> {
    return this.backlog === 0 ? Promise.resolve() : new Promise((resolve) => this.#drained.push(resolve));
  }

  discardInput(): void {
    this.#queue = [];
    this.backlog = 0;
    for (const resolve of this.#drained.splice(0)) resolve();
  }

  resize(size: Size): void {
    this.console.resize(size);
  }

  close(): void {
    this.#open = false;
    this.discardInput();
    this.console.input.destroy();
    this.console.output.destroy();
    this.console.hangUp();
  }

  #send(): void {
    const piece = this.#queue.shift();
    this.#sending = piece !== undefined;
    if (piece) {
      this.backlog -= piece.length;
      this.console.input.write(piece, () => this.#send());
    }
    if (this.backlog === 0) this.discardInput();
  }

  /** A stream tells of output once, but a pump counts on being told until it has read it all. */
  #tellSoon(): void {
    this.#telling ??= setImmediate(() => {
      this.#telling = undefined;
      if (this.#open && this.#watching) this.onReadable();
    });
  }
}
