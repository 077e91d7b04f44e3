// The index is a cache: it holds where each record is and which words it has, and none of the text. One that cannot be
// used is made again.

import { closeSync, openSync, rmSync } from 'node:fs';
import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from '@photostructure/sqlite';

/** Raise this when the tables change, or when a reader would make something else of a log that it has read. */
const VERSION = 4;

/** A record's id is its log's number times this, plus its place in the log. So a log's records are one range. */
export const RECORDS_PER_LOG = 2 ** 26;

export const recordId = (log: number, place: number): number => log * RECORDS_PER_LOG + place;

// Words are gathered in large batches and merged late, which is what makes the first reading quick. A search
// through 30 batches is no slower than through one that they were merged into.
const SCHEMA = `
  CREATE TABLE logs (number INTEGER PRIMARY KEY AUTOINCREMENT, created REAL, state TEXT);
  CREATE TABLE records (id INTEGER PRIMARY KEY, position INTEGER, size INTEGER, key TEXT, shown INTEGER);
  CREATE VIRTUAL TABLE words USING fts5(
    text, inside, content = '', contentless_delete = 1, tokenize = "unicode61 remove_diacritics 0 categories 'L* N*'");
  INSERT INTO words (words, rank) VALUES ('hashsize', 33554432), ('automerge', 0), ('crisismerge', 64), ('pgsz', 16000);
  CREATE TABLE spending (
    log INTEGER, key TEXT, at INTEGER, model TEXT, input INTEGER, output INTEGER, cacheRead INTEGER, cacheWrite INTEGER,
    cacheWriteForHour INTEGER, promptTokens INTEGER, costUsd REAL, PRIMARY KEY (log, key)) WITHOUT ROWID;
  CREATE TABLE running_costs (log INTEGER, key TEXT, at INTEGER, totalUsd REAL, PRIMARY KEY (key, log)) WITHOUT ROWID;
  CREATE TABLE unknown (id INTEGER, kind TEXT, count INTEGER, PRIMARY KEY (id, kind)) WITHOUT ROWID;
  PRAGMA user_version = ${VERSION};`;

type Value = string | number | null;

export const discardIndex = (path: string): void => {
  for (const suffix of ['', '-journal']) rmSync(path + suffix, { force: true });
};

export const isCorruption = (error: unknown): boolean => /malformed|not a database|corrupt/i.test(String(error));

function open(path: string): DatabaseSyncInstance {
  closeSync(openSync(path, 'a', 0o600));
  const database = new DatabaseSync(path);
  database.exec(`PRAGMA page_size = 16384; PRAGMA auto_vacuum = FULL; PRAGMA cache_size = -16000;
    PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = TRUNCATE; PRAGMA synchronous = NORMAL`);
  const { user_version: version } = database.prepare('PRAGMA user_version').get() as { user_version: number };
  if (version === 0) database.exec(`BEGIN; ${SCHEMA} COMMIT`);
  if (version === 0 || version === VERSION) return database;
  database.close();
  discardIndex(path);
  return open(path);
}

export class IndexDatabase {
  readonly #database: DatabaseSyncInstance;
  readonly #statements = new Map<string, StatementSyncInstance>();

  /** `fail` hears of any error, and does not return. */
  constructor(
    path: string,
    private readonly fail: (error: unknown) => never,
  ) {
    this.#database = this.#guarded(() => open(path));
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.#guarded(() => this.#prepared(sql).all(...values) as Row[]);
  }

  one<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  /** Changes wait for `commit`, and queries see them at once. Gives the id of an inserted row. */
  run(sql: string, ...values: Value[]): number {
    return this.#guarded(() => {
      if (!this.#database.isTransaction) this.#database.exec('BEGIN');
      return Number(this.#prepared(sql).run(...values).lastInsertRowid);
    });
  }

  commit(): void {
    if (this.#database.isTransaction) this.#guarded(() => this.#database.exec('COMMIT'));
  }

  #guarded<T>(use: () => T): T {
    try {
      return use();
    } catch (error) {
      return this.fail(error);
    }
  }

  #prepared(sql: string): StatementSyncInstance {
    const statement = this.#statements.get(sql) ?? this.#database.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}
