// Reads a log into the index, one slice at a time, from where the last reading stopped.

import { fstatSync } from 'node:fs';
import type { Reader, Reading } from '../../../agents/logs/reader.ts';
import { innerWords, spaceWords } from '../../../protocol/search.ts';
import { type IndexDatabase, RECORDS_PER_LOG, recordId } from './database.ts';
import { linesOf } from './lines.ts';
import { type IndexedLog, learn, readerOf, unread } from './log.ts';
import { checksumBefore, messagesOf, readingOf, searchedText, timeOf, withRows } from './records.ts';
import { isCredible } from './spending.ts';
import { countUnknown } from './unknown.ts';
import { isPacked, withLines } from './unpacking.ts';

/** Queries wait for a slice to end. */
const SLICE = { bytes: 2 * 1024 * 1024, rows: 1000 };

/** A line that holds no record and is no longer than this is taken to be blank. */
const BLANK_BYTES = 8;

/** How far back a record is looked for that a later one replaces. Most records replace none, and each must look. */
const REPLACEABLE = 200;

interface Stored {
  position: number;
  size: number;
  key: string | null;
  /** Null if it shows nothing. */
  text: string | null;
}

/** Takes a log's records from `place` on out of the index. */
export function forgetRecords(database: IndexDatabase, { number, progress }: IndexedLog, place = 0): void {
  const range = [recordId(number, place), recordId(number, RECORDS_PER_LOG - 1)];
  if (place < progress.count) {
    database.run('DELETE FROM words WHERE rowid BETWEEN ? AND ?', ...range);
    database.run('DELETE FROM records WHERE id BETWEEN ? AND ?', ...range);
  }
  database.run('DELETE FROM unknown WHERE id BETWEEN ? AND ?', ...range);
  if (place > 0) return;
  database.run('DELETE FROM spending WHERE log = ?', number);
  database.run('DELETE FROM running_costs WHERE log = ?', number);
}

/** The records of one slice. They are written together and in order, which the word index needs to be quick. */
class Slice {
  readonly #reader: Reader;
  readonly #pending = new Map<number, Stored>();
  readonly #places = new Map<string, number>();
  readonly #written: number;

  constructor(
    private readonly database: IndexDatabase,
    private readonly log: IndexedLog,
  ) {
    this.#reader = readerOf(log.found);
    this.#written = log.progress.count;
  }

  /** With `always`, it is stored even if nothing will ever ask for it. */
  take(record: unknown, position: number, size: number, always = false): void {
    const { progress, found } = this.log;
    const reading = readingOf(this.#reader, record, progress.memory);
    const kind = progress.known.kind ?? reading.about?.kind ?? found.about?.kind;
    const messages = kind || reading.repeats ? [] : messagesOf(this.#reader, record);
    const at = messages.length > 0 || reading.spent || reading.runningCost ? timeOf(this.#reader, record) : undefined;
    learn(progress.known, reading.about, messages, at);
    if (kind !== 'foreign') this.#count(reading, at ?? progress.known.updatedAt ?? Math.round(found.modifiedAt));
    // Rows are read again from any one on, and lines only from the start.
    if (reading.unknown)
      countUnknown(this.database, recordId(this.log.number, always ? progress.count : 0), reading.unknown);
    if (kind && !always) return;

    const branched = this.#restructure(reading);
    const key = reading.key ?? null;
    if (!always && !branched && key === null && messages.length === 0) return;
    const earlier = key !== null && reading.replaces ? this.#placeOf(key, REPLACEABLE) : undefined;
    const place = earlier ?? progress.count++;
    this.#pending.set(place, { position, size, key, text: messages.length > 0 ? searchedText(messages) : null });
    if (key !== null) this.#places.set(key, place);
    if (key !== null && earlier === undefined) progress.lastKey = key;
  }

  write(): void {
    const { database, log } = this;
    for (const [place, { position, size, key, text }] of [...this.#pending].sort(([a], [b]) => a - b)) {
      const id = recordId(log.number, place);
      if (place < this.#written) database.run('DELETE FROM words WHERE rowid = ?', id);
      database.run('REPLACE INTO records VALUES (?, ?, ?, ?, ?)', id, position, size, key, Number(text !== null));
      if (!text) continue;
      const words = spaceWords(text);
      database.run('INSERT INTO words (rowid, text, inside) VALUES (?, ?, ?)', id, words, innerWords(words));
    }
  }

  /** Says whether this record starts a branch. */
  #restructure({ follows, rewindsTo, removes = [], removesRecent }: Reading): boolean {
    const { progress } = this.log;
    for (const key of removes) {
      const place = this.#placeOf(key, removesRecent ? REPLACEABLE : undefined);
      if (place !== undefined) this.#pending.set(place, { position: 0, size: 0, key, text: null });
    }
    let parent: number | undefined;
    if (rewindsTo !== undefined) {
      const place = this.#placeOf(rewindsTo);
      parent =
        place === undefined ? undefined : (progress.branches.find(([start]) => start === place)?.[1] ?? place - 1);
    } else if (follows !== undefined && follows !== progress.lastKey) {
      parent = follows === null ? -1 : this.#placeOf(follows);
    }
    if (parent !== undefined) progress.branches.push([progress.count, parent]);
    return parent !== undefined;
  }

  #placeOf(key: string, within = RECORDS_PER_LOG): number | undefined {
    const { number, progress } = this.log;
    const from = Math.max(0, progress.count - within);
    if (this.#places.has(key) || from >= this.#written) return this.#places.get(key);
    const sql = 'SELECT id FROM records WHERE id BETWEEN ? AND ? AND key = ? ORDER BY id DESC LIMIT 1';
    const row = this.database.one<{ id: number }>(sql, recordId(number, from), recordId(number, this.#written), key);
    return row && row.id - recordId(number, 0);
  }

  #count({ spent = [], runningCost }: Reading, at: number): void {
    const { number, found } = this.log;
    const qualified = (key: string) => `${found.home.adapter} ${key}`;
    for (const one of Array.isArray(spent) ? spent : [spent]) {
      if (!isCredible(one)) {
        countUnknown(this.database, recordId(number, 0), 'damaged');
        continue;
      }
      const { key, model = null, input, output, cacheRead, cacheWrite, costUsd = null } = one;
      const forHour = Math.max(0, Math.min(one.cacheWriteForHour ?? 0, cacheWrite));
      const promptTokens = one.isSum ? 0 : input + cacheRead + cacheWrite;
      const tokens = [input, output, cacheRead, cacheWrite, forHour, promptTokens];
      const sql = 'REPLACE INTO spending VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)';
      this.database.run(sql, number, qualified(key), at, model, ...tokens, costUsd);
    }
    if (runningCost) {
      const values = [number, qualified(runningCost.after), at, runningCost.totalUsd];
      this.database.run('REPLACE INTO running_costs VALUES (?, ?, ?, ?)', ...values);
    }
  }
}

function readLines(database: IndexDatabase, log: IndexedLog): boolean {
  return withLines(log.found, (fd) => {
    const { offset, check, stamp } = log.progress;
    // A log that has changed and not grown was changed in place, as a packed one always is.
    const inPlace = stamp !== '' && (isPacked(log.found) || stamp.split(' ')[0] === `${fstatSync(fd).size}`);
    if (inPlace || check !== checksumBefore(fd, offset)) {
      forgetRecords(database, log);
      log.progress = unread();
    }
    const { progress } = log;
    const slice = new Slice(database, log);
    const stop = progress.offset + SLICE.bytes;
    try {
      for (const { record, position, size, next } of linesOf(fd, progress.offset)) {
        if (record) slice.take(record, position, size);
        else if (size > BLANK_BYTES) countUnknown(database, recordId(log.number, 0), 'unreadable');
        progress.offset = next;
        if (next > stop) return false;
      }
      return true;
    } finally {
      slice.write();
      Object.assign(progress, { stamp: '', check: checksumBefore(fd, progress.offset) });
    }
  });
}

/** Rows change in place, so they are read again from the first that differs. */
function readRows(database: IndexDatabase, log: IndexedLog): boolean {
  return withRows(log.found, (source) => {
    const { number, progress } = log;
    const rows = source.list();
    const sql = 'SELECT position, size AS version FROM records WHERE id BETWEEN ? AND ? ORDER BY id';
    const stored = database.all<(typeof rows)[number]>(sql, recordId(number, 0), recordId(number + 1, -1));
    const differs = stored.findIndex(
      ({ position, version }, place) => rows[place]?.position !== position || rows[place].version !== version,
    );
    if (differs !== -1) {
      forgetRecords(database, log, differs);
      progress.count = differs;
    }
    const slice = new Slice(database, log);
    // Each slice lists the rows again, so slices grow with the log.
    const end = progress.count + Math.max(SLICE.rows, Math.ceil(rows.length / 10));
    try {
      for (const { position, version } of rows.slice(progress.count, end))
        slice.take(source.record(position) ?? {}, position, version, true);
    } finally {
      slice.write();
    }
    return end >= rows.length;
  });
}

export function readSlice(database: IndexDatabase, log: IndexedLog): void {
  const { stamp, rows } = log.found;
  if (!(rows ? readRows : readLines)(database, log)) return;
  log.progress.stamp = stamp;
  log.glimpse = null;
}
