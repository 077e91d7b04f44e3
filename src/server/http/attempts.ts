const WINDOW_MS = 60_000;
const MOST_FAILURES = 10;

/** So that a flood of addresses cannot fill the memory. Past it, a new address counts as having failed too often. */
const MOST_ADDRESSES = 10_000;

/** Counts failed sign-ins by address, a minute at a time. */
export class Attempts {
  readonly #failures = new Map<string, number>();
  #since = 0;

  isExhausted(address: string): boolean {
    if (performance.now() - this.#since > WINDOW_MS) this.#failures.clear();
    return (this.#failures.get(address) ?? 0) >= MOST_FAILURES || this.#failures.size >= MOST_ADDRESSES;
  }

  failed(address: string): void {
    if (this.isExhausted(address)) return;
    if (this.#failures.size === 0) this.#since = performance.now();
    this.#failures.set(address, (this.#failures.get(address) ?? 0) + 1);
  }
}
