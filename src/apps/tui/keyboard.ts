import { setTimeout as sleep } from 'node:timers/promises';
import type { Input } from '../../protocol/input-decoder.ts';

export type Key = Extract<Input, { type: 'key' }>;

const ESCAPE: Key = { type: 'key', name: 'Escape', bytes: Buffer.from('\x1b') };

/** Keys wait no longer than this, so that a silent server cannot keep the user from detaching. */
const LONGEST_WAIT_MS = 3000;

export interface KeyboardListener {
  prefix(): string;
  /** Whether this is for the client itself, and so must not reach the program. */
  claims?(key: Key): boolean;
  claimed?(key: Key): void;
  /** Comes before a key or a paste for the program, and may have the keyboard `wait`. */
  prepare?(): void;
  /** A run of keys for the program. It is not `deliberate` if it holds only reports and releases. */
  typed(bytes: Buffer, deliberate: boolean): void;
  /** Null if it was over the limit. */
  pasted(bytes: Buffer | null): void;
  /** The prefix has been pressed, or the key after it. */
  prefixChanged?(): void;
  command(key: string): void;
  /** What the keyboard waited for has failed, or has taken too long. */
  waitFailed?(): void;
}

/** The decoder's memory is used again for the next read. */
const owned = (input: Input): Input => (input.type === 'key' ? { ...input, bytes: Buffer.from(input.bytes) } : input);

/** Sorts input into the program's keys, and the commands that follow the prefix. A paste is never a command. */
export class Keyboard {
  afterPrefix = false;
  #run: Key[] = [];
  #waits = 0;
  #held: Input[] = [];

  constructor(private readonly listener: KeyboardListener) {}

  take(inputs: Input[]): void {
    const { listener } = this;
    for (const input of inputs) {
      if (this.#waits === 0 && this.#isForProgram(input)) listener.prepare?.();
      if (this.#waits > 0) this.#held.push(owned(input));
      else if (input.type === 'paste') {
        this.#flush();
        this.#setAfterPrefix(false);
        listener.pasted(input.bytes);
      } else if (input.bytes.length === 2 && input.name === `M-${listener.prefix()}`) {
        // A slow link delivers Escape and the prefix together, which reads as Alt with the prefix.
        this.#sort(ESCAPE);
        this.#sort({ type: 'key', name: listener.prefix(), bytes: input.bytes.subarray(1) });
      } else this.#sort(input);
    }
    this.#flush();
  }

  /** Holds all input until the work has ended, and then takes it in order. It is for work that decides where keys go. */
  wait(work: Promise<unknown>): void {
    this.#waits++;
    const succeeded = work.then(
      () => true,
      () => false,
    );
    void Promise.race([succeeded, sleep(LONGEST_WAIT_MS, false, { ref: false })]).then((hasSucceeded) => {
      if (!hasSucceeded) this.listener.waitFailed?.();
      if (--this.#waits === 0) this.take(this.#held.splice(0));
    });
  }

  #isForProgram(input: Input): boolean {
    if (input.type === 'paste') return true;
    return input.name !== null && (input.name === this.listener.prefix()) === this.afterPrefix;
  }

  #sort(key: Key): void {
    const { listener } = this;
    if (!this.afterPrefix) {
      if (key.name === listener.prefix()) this.#setAfterPrefix(true);
      else this.#pass(key);
    } else if (key.name !== null) {
      this.#flush();
      this.#setAfterPrefix(false);
      if (key.name === listener.prefix()) this.#pass(key);
      else listener.command(key.latinName ?? key.name);
    } else if (listener.claims?.(key)) this.#pass(key);
  }

  #pass(key: Key): void {
    if (!this.listener.claims?.(key)) {
      this.#run.push(key);
      return;
    }
    this.#flush();
    this.listener.claimed?.(key);
  }

  #setAfterPrefix(afterPrefix: boolean): void {
    if (afterPrefix === this.afterPrefix) return;
    this.afterPrefix = afterPrefix;
    this.listener.prefixChanged?.();
  }

  #flush(): void {
    const run = this.#run;
    const [first] = run;
    if (!first) return;
    this.#run = [];
    const bytes = run.length === 1 ? first.bytes : Buffer.concat(run.map((key) => key.bytes));
    this.listener.typed(bytes, first.name !== null || run.some(({ name }) => name !== null));
  }
}
