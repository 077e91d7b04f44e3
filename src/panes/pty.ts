import { closeSync } from 'node:fs';
import { CLOSED } from '../platform/native-interface.ts';
import { closeOnExec, foregroundGroup, type Poll, poll, readTo, setPtySize, writeSome } from '../platform/syscalls.ts';
import type { Size } from '../protocol/pane.ts';
import { CELL_PIXELS } from '../terminal/effects.ts';
import type { Terminal } from './terminals.ts';

/** The master side of a pseudoterminal. */
export class Pty implements Terminal {
  onReadable: () => void = () => {};
  backlog = 0;

  readonly #poll: Poll;
  #queue: Uint8Array[] = [];
  #drained: (() => void)[] = [];
  #watching = true;
  #open = true;

  constructor(readonly fd: number) {
    closeOnExec(fd);
    this.#poll = poll(fd, () => {
      if (this.backlog > 0) this.#drain();
      this.onReadable();
    });
  }

  set watching(on: boolean) {
    if (on === this.#watching) return;
    this.#watching = on;
    this.#updatePoll();
  }

  get foreground(): number {
    return this.#open ? foregroundGroup(this.fd) : 0;
  }

  read(address: number, length: number): number {
    return this.#open ? readTo(this.fd, address, length) : CLOSED;
  }

  write(bytes: Uint8Array): void {
    if (!this.#open || bytes.length === 0) return;
    const written = this.backlog > 0 ? 0 : writeSome(this.fd, bytes);
    if (written === CLOSED || written === bytes.length) return;
    this.#queue.push(Buffer.from(bytes.subarray(written)));
    this.backlog += bytes.length - written;
    if (this.#queue.length === 1) this.#updatePoll();
  }

  drained(): Promise<void> {
    return this.backlog === 0 ? Promise.resolve() : new Promise((resolve) => this.#drained.push(resolve));
  }

  discardInput(): void {
    this.#queue = [];
    this.backlog = 0;
    this.#updatePoll();
    for (const resolve of this.#drained.splice(0)) resolve();
  }

  resize(size: Size): void {
    if (this.#open) setPtySize(this.fd, size, CELL_PIXELS);
  }

  close(): void {
    if (!this.#open) return;
    this.#open = false;
    this.discardInput();
    this.#poll.close();
    closeSync(this.fd);
  }

  #drain(): void {
    for (let next = this.#queue[0]; next; next = this.#queue[0]) {
      const written = writeSome(this.fd, next);
      if (written === CLOSED) break;
      this.backlog -= written;
      if (written < next.length) {
        this.#queue[0] = next.subarray(written);
        return;
      }
      this.#queue.shift();
    }
    this.discardInput();
  }

  #updatePoll(): void {
    if (this.#open) this.#poll.want(this.#watching, this.backlog > 0);
  }
}
