import { closeSync, openSync } from 'node:fs';
import type { DatabaseSyncInstance } from '@photostructure/sqlite';
import { messageOf } from '../protocol/errors.ts';
import { openWhole } from './store-file.ts';
import type { TableName, ValueName } from './store-schema.ts';

const RETRY_MS = 5000;

/** JSON records by id. */
export interface Table<T> {
  all(): T[];
  get(id: string): T | undefined;
  /** Writes, or with null deletes. Throws if the disk refuses. */
  put(id: string, value: T | null): void;
  /** Like `put`, for what has already happened: a failure is reported and tried again. */
  putOrRetry(id: string, value: T | null): void;
  /** Deletes all but the newest records. */
  trim(count: number): void;
}

/** One JSON value that outlives the server. */
export interface Stored<T> {
  get(): T | undefined;
  put(value: T | null): void;
  putOrRetry(value: T | null): void;
}

export class Store {
  readonly #database: DatabaseSyncInstance;
  /** What the user should know, if the file was damaged and has been replaced. */
  readonly damage: string | null;
  readonly #unsaved = new Map<string, () => void>();
  #retry: NodeJS.Timeout | undefined;

  constructor(
    path: string,
    private readonly report: (problem: string | null) => void,
  ) {
    ({ database: this.#database, damage: this.damage } = openWhole(path));
  }

  table<T>(name: TableName): Table<T> {
    const prepare = (sql: string) => this.#database.prepare(sql);
    const all = prepare(`SELECT value FROM ${name} ORDER BY rowid`);
    const one = prepare(`SELECT value FROM ${name} WHERE id = ?`);
    const upsert = prepare(`INSERT INTO ${name} VALUES (?, ?) ON CONFLICT DO UPDATE SET value = excluded.value`);
    const remove = prepare(`DELETE FROM ${name} WHERE id = ?`);
    const parse = (row: unknown): T => JSON.parse((row as { value: string }).value);
    const put = (id: string, value: T | null) => {
      if (value === null) remove.run(id);
      else upsert.run(id, JSON.stringify(value));
      this.#unsaved.delete(`${name}/${id}`);
    };
    return {
      all: () => all.all().map(parse),
      get: (id) => one.all(id).map(parse)[0],
      put,
      trim: (count) => {
        this.#unsaved.set(name, () => {
          prepare(`DELETE FROM ${name} WHERE rowid <= (SELECT max(rowid) FROM ${name}) - ?`).run(count);
          this.#unsaved.delete(name);
        });
        this.#save();
      },
      putOrRetry: (id, value) => {
        this.#unsaved.set(`${name}/${id}`, () => put(id, value));
        this.#save();
      },
    };
  }

  value<T>(name: ValueName): Stored<T> {
    const table = this.table<T>('facts');
    return {
      get: () => table.get(name),
      put: (value) => table.put(name, value),
      putOrRetry: (value) => table.putOrRetry(name, value),
    };
  }

  query<Row>(sql: string): (parameters?: Record<string, string | number | null>) => Row[] {
    const statement = this.#database.prepare(sql);
    return (parameters = {}) => statement.all(parameters) as Row[];
  }

  /** For a store whose own file has been deleted. */
  copyTo(path: string): void {
    closeSync(openSync(path, 'wx', 0o600));
    this.#database.prepare('VACUUM INTO ?').run(path);
  }

  close(): void {
    this.#database.close();
  }

  #save(): void {
    clearTimeout(this.#retry);
    try {
      for (const write of this.#unsaved.values()) write();
      this.report(null);
    } catch (error) {
      this.report(`Changes to panes are not being saved: ${messageOf(error)}. The panes keep running.`);
      this.#retry = setTimeout(() => this.#save(), RETRY_MS);
    }
  }
}
