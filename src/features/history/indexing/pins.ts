// A pin is a folder with `pin.json` and `log.jsonl`: a private copy of a conversation, in its agent's own records.
// Unlike the index, pins are the user's data.

import { createHash } from 'node:crypto';
import { createWriteStream, existsSync, fstatSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { bytesAt } from '../../../agents/logs/peek.ts';
import type { About } from '../../../agents/logs/reader.ts';
import { onDisk } from './catalog.ts';
import { isRewind, type Row } from './conversations.ts';
import { aboutOf, type Found, type Home, type IndexedLog } from './log.ts';
import type { lineage } from './pages.ts';
import { understood, withRows } from './records.ts';
import { isPacked, withLines } from './unpacking.ts';

const CHUNK = 1024 * 1024;

interface Pin {
  version: 1;
  home: Home;
  about: About;
  /** Of the log, when it was copied. */
  stamp: string;
  size: number;
}

/** By conversation and not by path, since agents move logs. */
export const pinName = ({ home, ownId, cwd }: Pick<Row, 'home' | 'ownId' | 'cwd'>): string =>
  createHash('sha256')
    .update(JSON.stringify([home.adapter, ownId, cwd]))
    .digest('hex')
    .slice(0, 24);

function* linesIn(found: Found, bytes = Number.POSITIVE_INFINITY): Generator<Buffer> {
  for (let offset = 0; offset < bytes; ) {
    const chunk = withLines(found, (fd) => bytesAt(fd, offset, Math.min(CHUNK, bytes - offset)));
    if (chunk.length === 0) return;
    offset += chunk.length;
    yield chunk;
  }
}

const sizeOf = (found: Found) => (isPacked(found) ? withLines(found, (fd) => fstatSync(fd).size) : found.size);

async function* contentOf(logs: ReturnType<typeof lineage>): AsyncGenerator<string | Buffer> {
  for (const { log, bytes } of logs.toReversed()) {
    const { found } = log;
    if (!found.rows) yield* linesIn(found, bytes);
    else
      yield* withRows(found, (rows) => rows.list().map(({ position }) => `${JSON.stringify(rows.record(position))}\n`));
  }
}

export class Pins {
  readonly #pins = new Map<string, Pin>();
  /** Of all that were ever pinned here. It spares every other conversation the hash of its name. */
  readonly #ids = new Set<string | undefined>();
  #writing: Promise<unknown> = Promise.resolve();

  constructor(private readonly folder: string) {
    for (const name of existsSync(folder) ? readdirSync(folder) : []) {
      const pin = understood(() => JSON.parse(readFileSync(join(folder, name, 'pin.json'), 'utf8')), null);
      if (pin) this.#add(name, pin);
    }
  }

  get any(): boolean {
    return this.#pins.size > 0;
  }

  has(row: Row): boolean {
    return this.#ids.has(row.ownId) && this.#pins.has(pinName(row));
  }

  /** The copies of all but these conversations. */
  copiesBesides(originals: Row[]): Found[] {
    const present = new Set(originals.filter((row) => this.has(row)).map(pinName));
    return [...this.#pins].flatMap(([name, { home, about }]) => {
      const path = join(this.folder, name, 'log.jsonl');
      return present.has(name) || !existsSync(path) ? [] : { ...onDisk({ path, about }, home), copy: true };
    });
  }

  /** Makes the copy or brings it up to date. With `onlyIfPinned`, it makes none. */
  keep(row: Row, logs: ReturnType<typeof lineage>, { onlyIfPinned = false } = {}): Promise<void> {
    return this.#inTurn(async () => {
      const name = pinName(row);
      const log = logs[0]?.log as IndexedLog;
      const { home, stamp, copy, createdAt } = log.found;
      const before = this.#pins.get(name);
      if (copy || (before ? before.stamp === stamp : onlyIfPinned)) return;
      const { reply: _, ...about } = aboutOf(log);
      about.startedAt ??= createdAt;
      // The copy has the conversation's first prompt, and this log only the first since.
      if (isRewind(about)) about.prompt = undefined;
      const size = logs.reduce((sum, { log, bytes }) => sum + (bytes ?? sizeOf(log.found)), 0);
      // A log that has lost records must not take them from the copy. One that the user has rewound is shorter by right.
      const isWhole = logs.every(({ log }, index) => index < logs.length - 1 || !aboutOf(log).base);
      const isRewound =
        isWhole && about.file !== before?.about.file && about.startedAt > (before?.about.startedAt ?? about.startedAt);
      if (before && size < before.size && !isRewound) return;
      const file = (part: string) => join(this.folder, name, part);
      mkdirSync(file(''), { recursive: true, mode: 0o700 });
      const pin: Pin = { version: 1, home, about, stamp, size };
      try {
        await pipeline(contentOf(logs), createWriteStream(file('new'), { mode: 0o600, flush: true }));
        await rename(file('new'), file('log.jsonl'));
        await writeFile(file('new'), JSON.stringify(pin), { mode: 0o600, flush: true });
        await rename(file('new'), file('pin.json'));
      } catch (error) {
        await rm(before ? file('new') : file(''), { recursive: true, force: true });
        throw error;
      }
      this.#add(name, pin);
    });
  }

  remove(row: Row): Promise<void> {
    return this.#inTurn(async () => {
      this.#pins.delete(pinName(row));
      await rm(join(this.folder, pinName(row)), { recursive: true, force: true });
    });
  }

  #add(name: string, pin: Pin): void {
    this.#pins.set(name, pin);
    this.#ids.add(pin.about?.id);
  }

  #inTurn(write: () => Promise<void>): Promise<void> {
    const written = this.#writing.then(write);
    this.#writing = written.catch(() => {});
    return written;
  }
}
