import type { TypingRun } from './typing.ts';

export interface Destination {
  /** Whether input would reach the program now. */
  ready(): boolean;
  /** Resolves to whether control was given. */
  ask(): Promise<boolean>;
  dropped(): void;
}

/** Keeps input in order while control of its pane is being asked for. All of it is then sent, or none. */
export class TypeAhead {
  #waiting: (() => void)[] = [];

  constructor(
    private readonly typing: TypingRun,
    private readonly destination: Destination,
  ) {}

  add(send: () => void): void {
    if (this.typing.broken) {
      this.destination.dropped();
      return;
    }
    const waiting = this.#waiting;
    waiting.push(send);
    if (this.destination.ready()) this.flush();
    else if (waiting.length === 1) void this.#ask(waiting);
  }

  /** Call when the destination may have become ready. */
  flush(): void {
    if (this.#waiting.length > 0 && this.destination.ready()) for (const send of this.#take()) send();
  }

  /** What waits is never sent. */
  discard(): void {
    if (this.#take().length > 0) this.destination.dropped();
  }

  #take(): (() => void)[] {
    const waiting = this.#waiting;
    this.#waiting = [];
    return waiting;
  }

  async #ask(waiting: unknown): Promise<void> {
    const granted = await this.destination.ask();
    if (waiting !== this.#waiting) return;
    if (granted) return this.flush();
    this.typing.break();
    this.discard();
  }
}
