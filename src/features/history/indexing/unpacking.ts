// A log that is compressed, or is one JSON document, is turned into plain lines in a file that has no name. All else
// reads that like any log, in bounded memory, and nothing is left on the disk.

import { randomUUID } from 'node:crypto';
import { closeSync, fstatSync, openSync, readFileSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Decompress } from 'fzstd';
import { HomeDisk, withFile } from './disk.ts';
import { clipStrings } from './lines.ts';
import { type Found, readerOf } from './log.ts';

const MB = 1024 * 1024;
const CHUNK = 16 * 1024;

/** A document is parsed whole, and must fit the thread's heap once its longest texts are cut. */
const LARGEST = { unpacked: 2048 * MB, document: 512 * MB, parsed: 32 * MB };

/** A log is read in slices and shown in pages, along with the logs that it starts in. */
const KEPT = 4;

const unpacked = new Map<string, number>();

export const isPacked = ({ path, rows }: Found): boolean => !rows && /\.(zst|json)$/.test(path);

const tooLarge = (bytes: number) => new Error(`it holds more than ${bytes / MB} MB`);

function decompress(from: number, to: number, enough: number): void {
  let written = 0;
  const stream = new Decompress((bytes) => {
    written += bytes.length;
    if (written > LARGEST.unpacked) throw tooLarge(LARGEST.unpacked);
    writeFileSync(to, bytes);
  });
  for (let count = CHUNK; count > 0 && written < enough; ) {
    // The stream holds on to what it is given.
    const chunk = Buffer.allocUnsafe(CHUNK);
    count = readSync(from, chunk);
    stream.push(chunk.subarray(0, count), count === 0);
  }
}

function split(found: Found, from: number, to: number): void {
  if (fstatSync(from).size > LARGEST.document) throw tooLarge(LARGEST.document);
  const whole = readFileSync(from);
  const bytes = whole.length > LARGEST.parsed ? clipStrings(whole) : whole;
  if (bytes.length > LARGEST.parsed) throw tooLarge(LARGEST.parsed);
  if (bytes.length === 0) return;
  const document: unknown = JSON.parse(new TextDecoder().decode(bytes));
  const disk = new HomeDisk();
  for (const record of readerOf(found).recordsIn?.(document, found.path, disk) ?? [])
    writeFileSync(to, `${JSON.stringify(record)}\n`);
  if (disk.failures.length > 0) throw new Error(disk.failures[0]);
}

function unpack(found: Found, enough = Number.POSITIVE_INFINITY): number {
  const path = join(tmpdir(), `paddock-${randomUUID()}`);
  const to = openSync(path, 'wx+', 0o600);
  try {
    unlinkSync(path);
    withFile(found.path, (from) =>
      found.path.endsWith('.zst') ? decompress(from, to, enough) : split(found, from, to),
    );
    return to;
  } catch (error) {
    closeSync(to);
    throw error;
  }
}

/** Opens a log's lines. The file's position means nothing. */
export function withLines<T>(found: Found, use: (fd: number) => T): T {
  if (!isPacked(found)) return withFile(found.path, use);
  const key = `${found.stamp} ${found.path}`;
  const fd = unpacked.get(key) ?? unpack(found);
  unpacked.delete(key);
  unpacked.set(key, fd);
  for (const [oldest, unused] of [...unpacked].slice(0, -KEPT)) {
    unpacked.delete(oldest);
    closeSync(unused);
  }
  return use(fd);
}

/** Opens at least the first `bytes` of a packed log's lines. */
export function withFirstLines<T>(found: Found, bytes: number, use: (fd: number) => T): T {
  const fd = unpack(found, bytes);
  try {
    return use(fd);
  } finally {
    closeSync(fd);
  }
}
