// A conversation is a path through its log's records, which may start in another log. This reads pieces of that path.

import type { Entry, Page } from '../../../protocol/conversation.ts';
import type { Catalog } from './catalog.ts';
import { type IndexDatabase, recordId } from './database.ts';
import { linesOf } from './lines.ts';
import { type IndexedLog, readerOf } from './log.ts';
import { lastRecords, messagesOf, readingOf, searchedText, timeOf, withRecords } from './records.ts';
import { withLines } from './unpacking.ts';

/** A page ends at this many entries, or once it holds this many characters. */
const PAGE = { entries: 60, characters: 256 * 1024 };

const DEEPEST_FORK = 100;

export type PagePosition = 'start' | 'end' | { before: number } | { from: number } | { around: number };
export type PageContent = Pick<Page, 'entries' | 'joins' | 'hasEarlier' | 'hasLater'>;

/** The ids of a run of records, both included. */
export interface IdRange {
  log: IndexedLog;
  first: number;
  last: number;
}

/** The runs of a log's own records that lead up to one of them, in order. */
function stretchesOf(log: IndexedLog, place = log.progress.count - 1): IdRange[] {
  const stretches: IdRange[] = [];
  let end = place;
  for (const [start, parent] of [[0, -1] as const, ...log.progress.branches].reverse()) {
    if (start > end) continue;
    stretches.unshift({ log, first: recordId(log.number, start), last: recordId(log.number, end) });
    end = parent;
  }
  return stretches;
}

export const holding = (stretches: IdRange[], id: number): number =>
  stretches.findIndex(({ first, last }) => first <= id && id <= last);

/** A log, and after it each log that it starts in. */
export function lineage(catalog: Catalog, log: IndexedLog): { log: IndexedLog; bytes?: number }[] {
  const logs: ReturnType<typeof lineage> = [{ log }];
  for (let base = catalog.baseOf(log); base && logs.length < DEEPEST_FORK; base = catalog.baseOf(base.log))
    logs.push(base);
  return logs;
}

function entryOf(log: IndexedLog, position: number, record: unknown): Entry {
  const reader = readerOf(log.found);
  const at = timeOf(reader, record);
  return { position, at: at ? new Date(at).toISOString() : null, messages: messagesOf(reader, record) };
}

type RecordSpan = { id: number; position: number; size: number };

export function entriesAt(database: IndexDatabase, log: IndexedLog, ids: number[]): Entry[] {
  const places = ids.flatMap((id) => database.all<RecordSpan>('SELECT * FROM records WHERE id = ?', id));
  return withRecords(log.found, (fetch) =>
    places.map(({ id, position, size }) => entryOf(log, id, fetch(position, size))),
  );
}

/** The end of a log that has not been read through yet. Its positions name nothing. */
export function previewOf(log: IndexedLog): PageContent {
  const [header, records] = withLines(log.found, (fd) => {
    const [first] = linesOf(fd, 0);
    return [first?.record, lastRecords(fd, PAGE.characters)] as const;
  });
  const [reader, memory] = [readerOf(log.found), {}];
  readingOf(reader, header, memory);
  const readings = records.map((record) => readingOf(reader, record, memory));
  const removed = new Set<string | undefined>(readings.flatMap(({ removes = [] }) => removes));
  const entries = records
    .filter((_, index) => !readings[index]?.repeats && !removed.has(readings[index]?.key))
    .map((record, index) => entryOf(log, -1 - index, record))
    .filter(({ messages }) => messages.length > 0);
  return { entries: entries.slice(-PAGE.entries), joins: false, hasEarlier: true, hasLater: false };
}

/** The runs of records that make up a conversation, in order. */
export function stretchesAlong(database: IndexDatabase, logs: ReturnType<typeof lineage>): IdRange[] {
  return logs.toReversed().flatMap(({ log, bytes }) => {
    if (bytes === undefined) return stretchesOf(log);
    // A record that was removed has no size, and no position either.
    const sql = 'SELECT id FROM records WHERE id BETWEEN ? AND ? AND position < ? AND size ORDER BY id DESC LIMIT 1';
    const start = recordId(log.number, 0);
    const last = database.one<RecordSpan>(sql, start, start + log.progress.count, bytes);
    return last ? stretchesOf(log, last.id - start) : [];
  });
}

export class Path {
  readonly #stretches: IdRange[];

  constructor(
    private readonly database: IndexDatabase,
    logs: ReturnType<typeof lineage>,
  ) {
    this.#stretches = stretchesAlong(database, logs);
  }

  piece(where: PagePosition): PageContent {
    const id = typeof where === 'string' ? undefined : Object.values(where)[0];
    const index = id === undefined ? -1 : holding(this.#stretches, id);
    if (id === undefined || index === -1 || typeof where === 'string') {
      const { entries, more } = this.#walk(this.#stretches, where === 'start' ? 'on' : 'back');
      return {
        entries,
        joins: id === undefined,
        hasEarlier: more && where !== 'start',
        hasLater: more && where === 'start',
      };
    }
    const stretch = this.#stretches[index] as IdRange;
    const earlier = [...this.#stretches.slice(0, index), { ...stretch, last: id - 1 }];
    const later = [{ ...stretch, first: id }, ...this.#stretches.slice(index + 1)];
    const before = this.#walk(
      earlier,
      'back',
      'from' in where ? 0 : 'around' in where ? PAGE.entries / 3 : PAGE.entries,
    );
    const after = this.#walk(later, 'on', 'before' in where ? 0 : PAGE.entries);
    return {
      entries: [...before.entries, ...after.entries],
      joins: true,
      hasEarlier: before.more,
      hasLater: after.more,
    };
  }

  #walk(stretches: IdRange[], way: 'on' | 'back', most = PAGE.entries): { entries: Entry[]; more: boolean } {
    const sql = `SELECT * FROM records WHERE id BETWEEN ? AND ? AND shown ORDER BY id ${way === 'on' ? '' : 'DESC'} LIMIT ?`;
    const entries: Entry[] = [];
    let characters = 0;
    const more = (way === 'on' ? stretches : stretches.toReversed()).some(({ log, first, last }) => {
      const places = this.database.all<RecordSpan>(sql, first, last, most - entries.length + 1);
      if (places.length === 0 || most === 0) return places.length > 0;
      return withRecords(log.found, (fetch) =>
        places.some(({ id, position, size }) => {
          if (entries.length >= most || characters > PAGE.characters) return true;
          const entry = entryOf(log, id, fetch(position, size));
          characters += searchedText(entry.messages).length;
          entries.push(entry);
          return false;
        }),
      );
    });
    return { entries: way === 'on' ? entries : entries.reverse(), more };
  }
}
