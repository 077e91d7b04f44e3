import type { Panes } from './panes.ts';
import type { Screen } from './screen.ts';

/** A screen that takes in more than this meanwhile is flooding, and would fill its engine again at once. */
const CALM = { ms: 1000, bytes: 128 * 1024 };

/** Packing one takes 3 to 15 ms, and other work gets this long between two. */
const GAP_MS = 30;

/** Packs the history of screens that have much of it in their engines: one at a time, and never while someone types. */
export class Packer {
  /** In the order in which they began to wait, with how far the output of each had got. */
  readonly #waiting = new Map<Screen, { since: number; position: number }>();
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly keyboard: { readonly someoneTypes: boolean }) {}

  consider(screen: Screen): void {
    if (this.#waiting.has(screen) || !screen.hasMuchUnpacked) return;
    this.#waiting.set(screen, { since: performance.now(), position: screen.position });
    this.#schedule();
  }

  #schedule(): void {
    const [first] = this.#waiting.values();
    if (first)
      this.#timer ??= setTimeout(() => this.#packFirst(), Math.max(GAP_MS, first.since + CALM.ms - performance.now()));
  }

  #packFirst(): void {
    this.#timer = undefined;
    const [first] = this.#waiting;
    if (!first) return;
    const [screen, { since, position }] = first;
    this.#waiting.delete(screen);
    this.#schedule();
    if (!screen.hasMuchUnpacked) return;
    const isCalm = screen.position - position < (CALM.bytes * (performance.now() - since)) / CALM.ms;
    if (isCalm && !this.keyboard.someoneTypes) screen.compact();
    else this.consider(screen);
  }
}

export function packHistories(panes: Panes): void {
  const packer = new Packer(panes.pumps);
  panes.on('added', (pane) => {
    // Reading a history unpacks it, and a rest follows that.
    for (const event of ['flowed', 'rested'] as const) pane.on(event, () => packer.consider(pane.screen));
  });
}
