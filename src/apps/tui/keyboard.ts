import type { Input } from '../../protocol/input-decoder.ts';
import type { State } from '../../protocol/state.ts';

export type Key = Extract<Input, { type: 'key' }>;

export const prefixIn = ({ settings }: State): string => settings.user?.tui.prefix ?? 'C-g';

/** `C-g` as people write it. */
export const keyLabel = (name: string): string => name.replace('C-', 'Ctrl-');

const ESCAPE: Key = { type: 'key', name: 'Escape', bytes: Buffer.from('\x1b') };

export interface KeyboardListener {
  prefix(): string;
  /** Whether this is for the client itself, and so must not reach the program. */
  claims?(key: Key): boolean;
  claimed?(key: Key): void;
  /** A run of keys for the program. It is not `deliberate` if it holds only reports and releases. */
  typed(bytes: Buffer, deliberate: boolean): void;
  /** Null if it was over the limit. */
  pasted(bytes: Buffer | null): void;
  /** The prefix has been pressed, or the key after it. */
  prefixChanged?(): void;
  command(key: string): void;
}

/** Sorts input into the program's keys, and the commands that follow the prefix. A paste is never a command. */
export class Keyboard {
  afterPrefix = false;
  #run: Key[] = [];

  constructor(private readonly listener: KeyboardListener) {}

  take(inputs: Input[]): void {
    const { listener } = this;
    for (const input of inputs) {
      if (input.type === 'paste') {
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

  #sort(key: Key): void {
    const { listener } = this;
    if (!this.afterPrefix) {
      if (key.name === listener.prefix()) this.#setAfterPrefix(true);
      else this.#pass(key);
    } else if (key.name !== null) {
      this.#flush();
      this.#setAfterPrefix(false);
      if (key.name === listener.prefix()) this.#pass(key);
      else listener.command(key.name);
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
