import { closeSync, constants, fstatSync, openSync, writeFileSync } from 'node:fs';
import { native } from '../platform/native.ts';
import type { Mapping } from '../platform/native-interface.ts';

const FILE_BYTES = 128 * 1024;
const HEADER_BYTES = 16;
const CAPACITY = FILE_BYTES - HEADER_BYTES;
const ZEROS = Buffer.alloc(FILE_BYTES);

function mapOrAllocate(path: string | null): { mapping: Mapping; lasting: boolean } {
  let fd: number | undefined;
  try {
    if (path !== null) {
      fd = openSync(path, constants.O_RDWR | constants.O_CREAT, 0o600);
      // Real zeros give the file its blocks now. A write to a hole on a full disk would be a SIGBUS.
      if (fstatSync(fd).size < FILE_BYTES) writeFileSync(fd, ZEROS);
      return { mapping: native.mapFile(fd, FILE_BYTES), lasting: true };
    }
  } catch {
    // The journal reports a disk that cannot be written to.
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
  return { mapping: native.mapFile(null, FILE_BYTES), lasting: false };
}

/**
 * Where a pane's output arrives. The kernel reads the pty straight into this shared mapping of a file, so there is no
 * moment at which killing the server loses a byte. Positions count bytes since the pane started.
 */
export class OutputBuffer {
  /** False if it is only memory. */
  readonly lasting: boolean;
  /** Whether its file made no sense, and has been emptied. */
  readonly damaged: boolean;
  readonly #mapping: Mapping;
  readonly #bytes: Buffer;
  /** The position of the first byte, and the position up to which output has been acted on. */
  readonly #marks: Float64Array;
  #length = 0;

  constructor(path: string | null) {
    const { mapping, lasting } = mapOrAllocate(path);
    this.lasting = lasting;
    this.#mapping = mapping;
    this.#bytes = mapping.bytes.subarray(HEADER_BYTES);
    this.#marks = new Float64Array(mapping.bytes.buffer, 0, 2);
    const settled = this.committed - this.start;
    this.damaged = !this.#marks.every(Number.isSafeInteger) || this.start < 0 || settled > CAPACITY;
    if (this.damaged) mapping.bytes.fill(0);
    this.#length = this.damaged ? 0 : Math.max(0, settled);
    // A server killed just after a read had no time to count it. Free space is zeros, which a terminal ignores anyway.
    if (ZEROS.compare(this.#bytes, this.#length, CAPACITY, this.#length, CAPACITY) !== 0) {
      this.#length = this.#bytes.findLastIndex((byte) => byte !== 0) + 1;
    }
  }

  get start(): number {
    return this.#marks[0] ?? 0;
  }

  get committed(): number {
    return this.#marks[1] ?? 0;
  }

  get end(): number {
    return this.start + this.#length;
  }

  get room(): number {
    return CAPACITY - this.#length;
  }

  /** The output that has been acted on. */
  get settled(): Buffer {
    return this.#bytes.subarray(0, this.committed - this.start);
  }

  /** The output that has not. */
  get fresh(): Buffer {
    return this.#bytes.subarray(this.committed - this.start, this.#length);
  }

  /** Passes on the result of `read`, which is negative if it failed. */
  fill(source: { read(address: number, length: number): number }): number {
    const count = source.read(this.#mapping.address + HEADER_BYTES + this.#length, this.room);
    if (count > 0) this.#length += count;
    return count;
  }

  add(bytes: Buffer): void {
    this.#length += bytes.copy(this.#bytes, this.#length);
  }

  commit(): void {
    this.#marks[1] = this.end;
  }

  /** Empties it, once all that it holds is saved elsewhere. */
  restartAt(position: number): void {
    this.#bytes.fill(0, 0, this.#length);
    this.#length = 0;
    this.#marks[1] = position;
    this.#marks[0] = position;
  }

  release(): void {
    this.#mapping.release();
  }

  close(): void {
    this.#mapping.unmap();
  }
}
