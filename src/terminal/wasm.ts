import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { crc32 } from 'node:zlib';
import type { Exports } from './abi.ts';

/** What the engine may call back, with the count of its arguments and of its results. */
const CALLBACKS = {
  writePty: [4, 0],
  bell: [2, 0],
  titleChanged: [2, 0],
  version: [3, 0],
  clipboardWrite: [3, 0],
  size: [3, 1],
  colorScheme: [3, 1],
  deviceAttributes: [3, 1],
  sink: [3, 1],
  source: [4, 1],
} as const;

export type CallbackName = keyof typeof CALLBACKS;
type Callback = (a: number, b: number, c: number, d: number) => unknown;
const callbackNames = Object.keys(CALLBACKS) as CallbackName[];

/** A function table takes only wasm functions. This module makes them, by importing each callback and exporting it. */
function callbackModule(): WebAssembly.Module {
  const list = (items: number[][]) => [items.length, ...items.flat()];
  const section = (id: number, items: number[][]) => [id, list(items).length, ...list(items)];
  const integers = (count: number) => list(Array(count).fill([0x7f]));
  const letter = (index: number) => [1, 0x61 + index];
  const types = Object.values(CALLBACKS).map(([args, results]) => [0x60, ...integers(args), ...integers(results)]);
  const imports = types.map((_, index) => [0, ...letter(index), 0, index]);
  const exports = types.map((_, index) => [...letter(index), 0, index]);
  const header = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
  return new WebAssembly.Module(
    Uint8Array.from([...header, ...section(1, types), ...section(2, imports), ...section(7, exports)]),
  );
}

const binary = readFileSync(createRequire(import.meta.url).resolve('#engine.wasm'));
const modules = { engine: new WebAssembly.Module(binary), callbacks: callbackModule() };

/** Snapshots are readable only by the engine that wrote them, so they carry this. */
export const ENGINE_STAMP = crc32(binary);

export const BUFFER_BYTES = 32 * 1024;
const SCRATCH_BYTES = 1024;

/** One instance of the engine. Its memory never shrinks and a trap spoils it, so each terminal has its own. */
export class Wasm {
  readonly api = new WebAssembly.Instance(modules.engine).exports as Exports;
  readonly handlers: Partial<Record<CallbackName, Callback>> = {};
  /** Room for a call's small arguments and results, valid until the next call. */
  readonly scratch = this.allocate(SCRATCH_BYTES);
  /** Room for bytes on their way in or out. */
  readonly buffer = this.allocate(BUFFER_BYTES);

  readonly #firstCallback = this.api.__indirect_function_table.grow(callbackNames.length);
  #bytes = Buffer.alloc(0);
  #wordView = new Uint32Array(0);

  constructor() {
    const forwarders = callbackNames.map((name, index): [string, Callback] => [
      String.fromCharCode(0x61 + index),
      (a, b, c, d) => this.handlers[name]?.(a, b, c, d),
    ]);
    const { exports } = new WebAssembly.Instance(modules.callbacks, { '': Object.fromEntries(forwarders) });
    Object.values(exports).forEach((callback, index) => {
      this.api.__indirect_function_table.set(this.#firstCallback + index, callback);
    });
  }

  /** The whole memory. A call that allocates may replace it, so do not keep it across one. */
  get bytes(): Buffer {
    if (this.#bytes.length === 0) this.#bytes = Buffer.from(this.api.memory.buffer);
    return this.#bytes;
  }

  /** The same memory as aligned words, which spares the checks of a `Buffer`'s methods on the path of every key. */
  get #words(): Uint32Array {
    if (this.#wordView.length === 0) this.#wordView = new Uint32Array(this.api.memory.buffer);
    return this.#wordView;
  }

  allocate(length: number): number {
    return this.api.ghostty_wasm_alloc(length);
  }

  callback(name: CallbackName): number {
    return this.#firstCallback + callbackNames.indexOf(name);
  }

  u32(address: number): number {
    return this.#words[address >>> 2] ?? 0;
  }

  setU32(address: number, value: number): void {
    this.#words[address >>> 2] = value;
  }

  /** Lays out 32-bit words, by default in the scratch space, and returns their address. */
  words(values: number[], address = this.scratch): number {
    this.#words.set(values, address >>> 2);
    return address;
  }

  /** Reads a `{pointer, length}` string. */
  string(address: number): string {
    const start = this.u32(address);
    return this.bytes.toString('utf8', start, start + this.u32(address + 4));
  }

  /** Runs a constructor that returns a result code and stores a handle at `out`. */
  create(construct: (out: number) => number): number {
    const out = this.scratch + SCRATCH_BYTES - 8;
    check(construct(out));
    return this.u32(out);
  }

  /** Runs `produce` with a writer. `take` gets each piece, valid only during the call, and returns false to stop. */
  stream(produce: (writer: number) => number, take: (piece: Buffer) => boolean): number {
    this.handlers.sink = (_, start, length) => take(this.bytes.subarray(start, start + length));
    const result = produce(this.words([this.callback('sink'), 0], this.scratch + SCRATCH_BYTES - 16));
    this.handlers.sink = undefined;
    return result;
  }
}

export function check(result: number): void {
  if (result !== 0) throw new Error(`The terminal engine failed with code ${result}.`);
}
