/** Once a key has been dropped, so are all until the user has paused this long. The end of a command must not run alone. */
const PAUSE_MS = 500;

/** Whoever typed this lately may well go on without a look at the screen. */
const LATELY_MS = 10_000;

/** Follows the user's typing into panes, for when the pane that takes it comes or goes unasked. */
export class Typing {
  #typedAt = Number.NEGATIVE_INFINITY;
  #pause: NodeJS.Timeout | undefined;

  constructor(private readonly changed: () => void) {}

  get isInterrupted(): boolean {
    return this.#pause !== undefined;
  }

  get isUnderWay(): boolean {
    return performance.now() - this.#typedAt < LATELY_MS;
  }

  delivered(): void {
    this.#typedAt = performance.now();
  }

  interrupt(): void {
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => this.startOver(), PAUSE_MS);
  }

  /** The user has said where keys are to go. */
  startOver(): void {
    clearTimeout(this.#pause);
    this.#pause = undefined;
    this.#typedAt = Number.NEGATIVE_INFINITY;
    this.changed();
  }
}
