import { closeSync, openSync } from 'node:fs';
import { DatabaseSync, type DatabaseSyncInstance } from '@photostructure/sqlite';
import { messageOf } from '../protocol/errors.ts';

// Append only. A migration may add but not change or drop, since the build before it serves again if a new one fails.
const TABLES_BY_MIGRATION = [
  [
    'facts',
    'panes',
    'workspaces',
    'credentials',
    'activity',
    'catalogs',
    'snoozes',
    'prompts',
    'answers',
    'groups',
    'notes',
    'recipes',
    'worktrees',
    'closed',
    'quotas',
    'checkouts',
    'trust',
    'landings',
    'tasks',
    'hosts',
  ],
] as const;

type TableName = (typeof TABLES_BY_MIGRATION)[number][number];

/** For what is too much to hold in memory, and so is queried. */
const SQL_BY_MIGRATION = [
  `CREATE TABLE mail (
    id INTEGER PRIMARY KEY AUTOINCREMENT, workspace TEXT NOT NULL, sender TEXT NOT NULL, sender_name TEXT NOT NULL,
    recipient TEXT NOT NULL, recipient_name TEXT NOT NULL, thread INTEGER, reply_to INTEGER, key TEXT,
    bytes INTEGER NOT NULL, sent_at TEXT NOT NULL, acknowledged_at TEXT, body TEXT NOT NULL
  ) STRICT;
  CREATE UNIQUE INDEX mail_keys ON mail (workspace, sender, key);
  CREATE INDEX mail_order ON mail (workspace, id);
  CREATE INDEX mail_waiting ON mail (workspace, recipient, id) WHERE acknowledged_at IS NULL;`,
];

const MIGRATIONS = TABLES_BY_MIGRATION.map(
  (tables, index) =>
    tables.map((table) => `CREATE TABLE ${table} (id TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;`).join('') +
    (SQL_BY_MIGRATION[index] ?? ''),
);

const RETRY_MS = 5000;

/** JSON records by id. */
export interface Table<T> {
  all(): T[];
  get(id: string): T | undefined;
  /** Writes, or with null deletes. Throws if the disk refuses. */
  put(id: string, value: T | null): void;
  /** Like `put`, for what has already happened: a failure is reported and tried again. */
  keep(id: string, value: T | null): void;
  /** Deletes all but the newest records. */
  trim(count: number): void;
}

export class Store {
  readonly #database: DatabaseSyncInstance;
  readonly #unsaved = new Map<string, () => void>();
  #retry: NodeJS.Timeout | undefined;

  constructor(
    path: string,
    private readonly report: (problem: string | null) => void,
  ) {
    // SQLite gives its log the mode of this file.
    closeSync(openSync(path, 'a', 0o600));
    this.#database = new DatabaseSync(path);
    // With exclusive locking the log needs no shared-memory file, so the store opens on a full disk.
    this.#database.exec('PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL');
    const { user_version: applied } = this.#database.prepare('PRAGMA user_version').get() as { user_version: number };
    for (const [index, migration] of MIGRATIONS.entries()) {
      if (index >= applied) this.#database.exec(`BEGIN; ${migration} PRAGMA user_version = ${index + 1}; COMMIT`);
    }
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
      keep: (id, value) => {
        this.#unsaved.set(`${name}/${id}`, () => put(id, value));
        this.#save();
      },
    };
  }

  query<Row>(sql: string): (parameters?: Record<string, string | number | null>) => Row[] {
    const statement = this.#database.prepare(sql);
    return (parameters = {}) => statement.all(parameters) as Row[];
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
