import { PaddockError } from '../protocol/errors.ts';

/** Control that has gone unused this long passes to whoever asks. */
const IDLE_MS = 30_000;

/** One connection, as the services see it. */
export interface Caller {
  readonly id: string;
  /** Its name to other clients, such as "a browser". */
  readonly label: string;
  /** Throws if the caller is inside an agent's process tree, and so may not do `action`. */
  assertPerson(action: string): void;
}

/** The right to type into one pane. */
export class Control {
  holder: Caller | null = null;
  #usedAt = 0;

  constructor(
    private readonly paneName: () => string,
    private readonly changed: () => void,
  ) {}

  /** The holder, unless control has gone unused long enough to pass on. */
  get activeHolder(): Caller | null {
    return performance.now() - this.#usedAt < IDLE_MS ? this.holder : null;
  }

  /** Makes sure that nobody else is using the pane. With `take`, it is taken from whoever is. */
  clearFor(caller: Caller, take: boolean): void {
    const { holder } = this;
    if (!holder || holder === caller) return;
    if (!take && this.activeHolder) {
      const wait = Math.ceil((this.#usedAt + IDLE_MS - performance.now()) / 1000);
      throw new PaddockError(
        'control-held',
        `Control of ${this.paneName()} is held by ${holder.label}. It passes on after ${wait} s more without input, or can be taken now.`,
      );
    }
    caller.assertPerson(`take control from ${holder.label}`);
    this.release(holder);
  }

  take(caller: Caller, take: boolean, { idle = false } = {}): void {
    this.clearFor(caller, take);
    if (!idle) this.#usedAt = performance.now();
    else if (this.holder !== caller) this.#usedAt = Number.NEGATIVE_INFINITY;
    this.holder = caller;
    this.changed();
  }

  release(caller: Caller): void {
    if (this.holder !== caller) return;
    this.holder = null;
    this.changed();
  }

  /** Checks the right to type, and notes its use. */
  use(caller: Caller): void {
    if (this.holder !== caller) {
      throw new PaddockError('control-held', `Not sent: this client does not hold control of ${this.paneName()}.`);
    }
    this.#usedAt = performance.now();
  }
}
