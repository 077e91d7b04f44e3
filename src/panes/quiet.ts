import { hurried } from '../platform/hurry.ts';

/** A pane without output or use for this long is saved in its lasting form, and parked if nobody watches it. */
const QUIET_MS = hurried('quiet', 10_000);

/** Tells when a pane has gone quiet. */
export class Quiet {
  readonly #timer: NodeJS.Timeout;
  #usedAt = 0;
  #stopped = false;

  constructor(onQuiet: () => void) {
    this.#timer = setTimeout(onQuiet, QUIET_MS);
  }

  get lastedMs(): number {
    return performance.now() - this.#usedAt;
  }

  used(): void {
    const now = performance.now();
    // Moving a timer on every read would cost more than it is worth.
    if (now - this.#usedAt < QUIET_MS / 10 || this.#stopped) return;
    this.#usedAt = now;
    this.#timer.refresh();
  }

  tellAgainLater(): void {
    this.#timer.refresh();
  }

  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#timer);
  }
}
