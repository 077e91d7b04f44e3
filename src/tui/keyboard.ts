import type { Input } from '../protocol/input-decoder.ts';
import type { State } from '../protocol/state.ts';

export type Key = Extract<Input, { type: 'key' }>;

export const prefixIn = ({ settings }: State): string => settings.user?.tui.prefix ?? 'C-g';

/** `C-g` as people write it. */
export const keyLabel = (name: string): string => name.replace('C-', 'Ctrl-');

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
      } else if (!this.afterPrefix) {
        if (input.name === listener.prefix()) this.#setAfterPrefix(true);
        else this.#pass(input);
      } else if (input.name !== null) {
        this.#flush();
        this.#setAfterPrefix(false);
        if (input.name === listener.prefix()) this.#pass(input);
        else listener.command(input.name);
      }
    }
    this.#flush();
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
