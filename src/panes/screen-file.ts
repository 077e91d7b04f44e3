// A pane's saved screen: a header, a snapshot, the same as VT text, and then a journal of the output since.

import { close, closeSync, fstatSync, openSync, readFileSync, readSync, renameSync, rmSync, writeSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import * as z from 'zod';
import { SYSTEM } from '../platform/system.ts';
import { LIMITS } from '../protocol/limits.ts';
import type { Size } from '../protocol/pane.ts';
import { Engine } from '../terminal/engine.ts';
import { repaint } from '../terminal/repaint.ts';
import { ENGINE_STAMP } from '../terminal/wasm.ts';

const HEADER_BYTES = 256;

const headerSchema = z.object({
  format: z.literal(1),
  /** Where in the pane's output the snapshot was taken, and the journal starts. */
  position: z.int().min(0),
  cols: z.int().min(1).max(LIMITS.cols),
  rows: z.int().min(1).max(LIMITS.rows),
  engine: z.number(),
  snapshotBytes: z.int().min(0),
  textBytes: z.int().min(0),
  /** Of the snapshot. Older files have none. */
  checksum: z.int().optional(),
});
type Header = z.output<typeof headerSchema>;

function writeAt(fd: number, bytes: Uint8Array, position: number): number {
  for (let done = 0; done < bytes.length; ) done += writeSync(fd, bytes, done, bytes.length - done, position + done);
  return bytes.length;
}

function withFile<T>(path: string, flags: string, use: (fd: number) => T): T {
  const fd = openSync(path, flags, 0o600);
  try {
    return use(fd);
  } finally {
    closeSync(fd);
  }
}

export class ScreenFile {
  private constructor(
    private readonly path: string,
    readonly header: Header,
    /** The position that the journal has reached. */
    public end: number,
  ) {}

  /** Null if there is none, or a power cut left it unreadable. */
  static open(path: string): ScreenFile | null {
    try {
      return withFile(path, 'r', (fd) => {
        const start = Buffer.alloc(HEADER_BYTES);
        readSync(fd, start);
        const header = headerSchema.parse(JSON.parse(start.toString()));
        const journalBytes = fstatSync(fd).size - HEADER_BYTES - header.snapshotBytes - header.textBytes;
        return journalBytes < 0 ? null : new ScreenFile(path, header, header.position + journalBytes);
      });
    } catch {
      return null;
    }
  }

  /**
   * Replaces the file, all at once, with the engine's state, or with a blank screen of a size.
   * `portable` adds the text form, which is slower to make and which any version of the engine can read.
   */
  static write(path: string, screen: Engine | Size, { position, portable }: { position: number; portable: boolean }) {
    const draft = `${path}.new`;
    const { cols, rows } = screen instanceof Engine ? screen.size : screen;
    const header: Header = { format: 1, position, cols, rows, engine: ENGINE_STAMP, snapshotBytes: 0, textBytes: 0 };
    try {
      withFile(draft, 'w', (fd) => {
        if (screen instanceof Engine) {
          let failure: unknown;
          // An exception must not unwind through the engine.
          screen.snapshot((piece) => {
            try {
              header.checksum = crc32(piece, header.checksum);
              if (!failure) header.snapshotBytes += writeAt(fd, piece, HEADER_BYTES + header.snapshotBytes);
            } catch (error) {
              failure = error;
            }
          });
          if (failure) throw failure;
          if (portable) header.textBytes = writeAt(fd, repaint(screen), HEADER_BYTES + header.snapshotBytes);
        }
        writeAt(fd, Buffer.from(`${JSON.stringify(header).padEnd(HEADER_BYTES - 1)}\n`), 0);
      });
      // Freeing a long journal takes milliseconds. While it is held open, that waits for the close, on another thread.
      // But Windows replaces no file that is open.
      const old = SYSTEM.posix && openSync(path, 'a', 0o600);
      renameSync(draft, path);
      if (old) close(old, () => {});
    } catch (error) {
      rmSync(draft, { force: true });
      throw error;
    }
    return new ScreenFile(path, header, position);
  }

  get journalBytes(): number {
    return this.end - this.header.position;
  }

  get portable(): boolean {
    return this.header.snapshotBytes === 0 || this.header.textBytes > 0;
  }

  append(bytes: Buffer, position: number): void {
    withFile(this.path, 'r+', (fd) => writeAt(fd, bytes, this.#offsetOf(position)));
    this.end = position + bytes.length;
  }

  /** The screen as it was at `position`. It throws if the snapshot is damaged, and can then be had from the text. */
  restore(position: number, { fromText = false } = {}): Engine {
    const { header } = this;
    const file = readFileSync(this.path);
    const textStart = HEADER_BYTES + header.snapshotBytes;
    const readable = !fromText && header.snapshotBytes > 0 && header.engine === ENGINE_STAMP;
    const snapshot = file.subarray(HEADER_BYTES, textStart);
    const engine = readable
      ? Engine.restore(snapshot, crc32(snapshot) === header.checksum ? 'packed' : 'unpacked')
      : Engine.create(header);
    engine.write(file.subarray(readable ? textStart + header.textBytes : textStart, this.#offsetOf(position)));
    return engine;
  }

  #offsetOf(position: number): number {
    const { snapshotBytes, textBytes, position: start } = this.header;
    return HEADER_BYTES + snapshotBytes + textBytes + position - start;
  }
}
