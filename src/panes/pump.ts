// Decides when each pty is read. Wake-ups cost more than parsing, so quiet panes that nobody watches are read together
// on a timer. Idle panes cost nothing, and a flooding pane gets a bounded slice of each turn of the event loop.

import { CLOSED } from '../platform/native-interface.ts';
import { SYSTEM } from '../platform/system.ts';
import type { Terminal } from './terminals.ts';

/** The longest that a hidden pane's report waits. */
const BATCH_MS = 120;

/** A pane that writes this much between batches could fill its pty's buffer, and is read on demand. */
const BUSY_BYTES = 12 * 1024;

/** After this many empty batches a pane is idle, and waits for output again. */
const IDLE_BATCHES = 5;

/** A pane that started, was busy, was typed into or asked a question is read on demand for this long. */
const PROMPT_MS = 1500;

const SLICE_BYTES = 64 * 1024;

/** A read short of the largest has emptied the pty, though in a flood half of that means more is on its way. */
export const FULL_READ = Math.ceil(SYSTEM.largestPtyRead / 2);

/** While someone types, other panes get one read a turn, and stand aside this long for each key's echo. */
const TYPING_MS = 1000;
const ECHO_MS = 3;

/** More than a pty holds, so that catching up ends even while a program floods. */
const CATCH_UP_BYTES = 128 * 1024;

export interface Pumped {
  /** Reads once, or on to about `most` bytes. Gives the count of bytes, 0 or `CLOSED`. */
  pull(most: number): number;
  /** Whether anyone is waiting for its output. */
  watched(): boolean;
  /** After each run of reads that brought output. */
  flowed(): void;
  closed(): void;
}

/** What all the pumps of a server share. */
export class Pumps {
  readonly #batch = new Set<Pump>();
  readonly #aside = new Set<Pump>();
  #batchTimer: NodeJS.Timeout | undefined;
  #echoTimer: NodeJS.Timeout | undefined;
  /** The pane that was last typed into, and whether its echo is still to come. */
  typing: { pump: Pump; at: number; awaited: boolean } | undefined;

  get someoneTypes(): boolean {
    return this.typing !== undefined && performance.now() - this.typing.at < TYPING_MS;
  }

  join(pump: Pump): void {
    this.#batch.add(pump);
    this.#batchTimer ??= setInterval(() => {
      for (const member of this.#batch) member.batched();
    }, BATCH_MS);
  }

  leave(pump: Pump): void {
    this.#batch.delete(pump);
    if (this.#batch.size > 0) return;
    clearInterval(this.#batchTimer);
    this.#batchTimer = undefined;
  }

  standAside(pump: Pump): void {
    this.#aside.add(pump);
    this.#echoTimer ??= setTimeout(() => this.echoed(), ECHO_MS);
  }

  echoed(): void {
    if (this.typing) this.typing.awaited = false;
    clearTimeout(this.#echoTimer);
    this.#echoTimer = undefined;
    for (const pump of this.#aside) pump.wake();
    this.#aside.clear();
  }
}

export class Pump {
  #promptUntil = performance.now() + PROMPT_MS;
  #emptyBatches = 0;
  #stopped = false;

  constructor(
    private readonly pumps: Pumps,
    private readonly pty: Terminal,
    private readonly pane: Pumped,
  ) {
    pty.onReadable = () => this.#readable();
  }

  /** Reads on demand for a while. */
  wake(): void {
    this.#promptUntil = performance.now() + PROMPT_MS;
    this.pumps.leave(this);
    this.pty.watching = true;
  }

  typed(): void {
    this.pumps.typing = { pump: this, at: performance.now(), awaited: true };
    this.wake();
  }

  /** The kernel's echo of a key is often there already, and taking it now saves a turn of the event loop. */
  takeEcho(): void {
    if (this.#read(1, 1) > 0) this.pumps.echoed();
  }

  /** Takes in all that the program has written so far. */
  readAll(): void {
    this.#read(CATCH_UP_BYTES, 1);
  }

  stop(): void {
    this.#stopped = true;
    this.pumps.leave(this);
  }

  batched(): void {
    const bytes = this.#read(BUSY_BYTES, SYSTEM.largestPtyRead);
    this.#emptyBatches = bytes === 0 ? this.#emptyBatches + 1 : 0;
    if (bytes >= BUSY_BYTES) this.wake();
    else if (this.#emptyBatches >= IDLE_BATCHES) {
      this.pumps.leave(this);
      this.pty.watching = true;
    }
  }

  #readable(): void {
    const now = performance.now();
    const { typing, someoneTypes } = this.pumps;
    if (someoneTypes && typing?.awaited && typing.pump !== this) {
      this.pty.watching = false;
      this.pumps.standAside(this);
      return;
    }
    const bytes = this.#read(someoneTypes ? 1 : SLICE_BYTES, FULL_READ);
    if (typing?.pump === this && typing.awaited) this.pumps.echoed();
    if (bytes >= BUSY_BYTES) this.#promptUntil = now + PROMPT_MS;
    if (this.#stopped || !SYSTEM.ptyBuffersOutput || now < this.#promptUntil || this.pane.watched()) return;
    this.#emptyBatches = 0;
    this.pty.watching = false;
    this.pumps.join(this);
  }

  /** Reads until `limit` bytes have come, or a read brings less than `least`. */
  #read(limit: number, least: number): number {
    let total = 0;
    let count = least;
    while (!this.#stopped && count >= least && total < limit) {
      count = this.pane.pull(limit - total);
      if (count > 0) total += count;
    }
    if (total > 0) this.pane.flowed();
    if (count === CLOSED) this.pane.closed();
    return total;
  }
}
