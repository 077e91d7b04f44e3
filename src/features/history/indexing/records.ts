// Where a log's records come from: the lines of a file, or the rows of a database.

import { fstatSync, readSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import type { Database, Reader, Reading } from '../../../agents/logs/reader.ts';
import type { Message } from '../../../protocol/conversation.ts';
import { foreignDatabase } from './foreign-database.ts';
import { lineAt, linesOf } from './lines.ts';
import { type Found, type Known, learn, readerOf } from './log.ts';
import { isPacked, withFirstLines, withLines } from './unpacking.ts';

const KB = 1024;

/** A first look reads at most this much of a log's start, and this much of its end. */
const GLIMPSE = { records: 400, chunk: 32 * KB, tail: 32 * KB, unpacked: 128 * KB };

const CHECKED_BYTES = 256;

export function understood<T>(read: () => T, otherwise: T): T {
  try {
    return read();
  } catch {
    return otherwise;
  }
}

/** A record that a reader cannot make sense of is counted like one of an unknown kind. */
export const readingOf = (reader: Reader, record: unknown, memory: Record<string, unknown>): Reading =>
  understood(() => reader.read(record, memory), { unknown: 'damaged' });

export const messagesOf = (reader: Reader, record: unknown): Message[] =>
  record ? understood(() => reader.messages(record), []) : [];

/** A time that a date can hold. */
export function timeOf(reader: Reader, record: unknown): number | undefined {
  const at = understood(() => reader.time(record), undefined);
  return at && at > 0 && at < 1e14 ? Math.round(at) : undefined;
}

export const searchedText = (messages: Message[]): string =>
  messages
    .map((message) => ('diff' in message && message.diff ? `${message.text}\n${message.diff}` : message.text))
    .join('\n');

export function withRows<T>(found: Found, use: (rows: RowSource) => T): T {
  if (!found.rows) throw new Error(`${found.path} is not a log in a database.`);
  return use(new RowSource(foreignDatabase(found.path), readerOf(found).rows, found.rows.id));
}

class RowSource {
  constructor(
    private readonly database: Database,
    /** Without them the log is listed, and has no records. */
    private readonly queries: Reader['rows'],
    private readonly id: string,
  ) {}

  list() {
    return this.queries?.list(this.database, this.id) ?? [];
  }

  record(position: number): unknown {
    return this.queries?.record(this.database, this.id, position);
  }
}

/** Opens a log in order to fetch records by where the index says they are. */
export function withRecords<T>(found: Found, use: (fetch: (position: number, size: number) => unknown) => T): T {
  if (found.rows) return withRows(found, (rows) => use((position) => rows.record(position)));
  return withLines(found, (fd) => use((position, size) => lineAt(fd, position, size)));
}

export function checksumBefore(fd: number, offset: number): number {
  const bytes = Buffer.alloc(Math.min(CHECKED_BYTES, offset));
  return crc32(bytes.subarray(0, readSync(fd, bytes, 0, bytes.length, offset - bytes.length)));
}

/** The records in about the last `bytes` of a file. */
export function lastRecords(fd: number, bytes: number, from = 0): unknown[] {
  const start = Math.max(from, fstatSync(fd).size - bytes);
  // The first line is likely to be the end of one, which does not parse.
  return [...linesOf(fd, start, GLIMPSE.chunk)].flatMap(({ record }) => record ?? []);
}

/** Enough of a log for a row of the list, from its start and its end. */
export function glimpse(found: Found, before: Known): Known {
  const reader = readerOf(found);
  const [known, memory] = [{ ...before }, {}];
  const take = (record: unknown) => {
    const { about, repeats } = readingOf(reader, record, memory);
    learn(known, about, repeats ? [] : messagesOf(reader, record), timeOf(reader, record));
  };
  const enough = () => {
    const { id, cwd, prompt, kind } = { ...known, ...JSON.parse(JSON.stringify(found.about ?? {})) };
    return id && cwd && (prompt || kind);
  };
  if (enough() && (found.rows || found.about?.kind)) return known;
  if (found.rows) {
    withRows(found, (rows) => {
      for (const { position } of rows.list().slice(0, GLIMPSE.records)) if (!enough()) take(rows.record(position));
    });
    return known;
  }
  /** Gives how far it has read. */
  const takeStart = (fd: number) => {
    let [count, offset] = [0, 0];
    for (const { record, next } of linesOf(fd, 0, GLIMPSE.chunk)) {
      if (record) take(record);
      offset = next;
      if (enough() || ++count > GLIMPSE.records) break;
    }
    return offset;
  };
  if (isPacked(found)) {
    withFirstLines(found, GLIMPSE.unpacked, takeStart);
    return { ...known, updatedAt: undefined };
  }
  withLines(found, (fd) => {
    const offset = takeStart(fd);
    // Only the log's date can tell how late it goes on, unless its end holds a message.
    if (offset < found.size - GLIMPSE.tail) known.updatedAt = undefined;
    const { prompt, origin } = known;
    const last = lastRecords(fd, GLIMPSE.tail, offset);
    for (const record of last) take(record);
    if (prompt) known.prompt = prompt;
    known.origin = origin;
  });
  return known;
}
