import type { Engine } from '../terminal/engine.ts';

/** Gives the bytes of a key or a paste, which depend on the modes that the program has set by then. */
export type Encode = (engine: Engine) => Uint8Array;

/** Input for a program that is not there to read it yet. It is only ever in memory. */
export class HeldInput {
  /** Whether input comes here in place of the pty. */
  holding = false;
  readonly #pieces: { encode: Encode; length: number }[] = [];
  #length = 0;

  /** About how many bytes wait. */
  get length(): number {
    return this.#length;
  }

  get next(): Encode | undefined {
    return this.#pieces[0]?.encode;
  }

  add(length: number, encode: Encode): void {
    this.#pieces.push({ encode, length });
    this.#length += length;
  }

  dropNext(): void {
    this.#length -= this.#pieces.shift()?.length ?? 0;
  }
}
