// Opens the store's file. One that is damaged is set aside, and what can be read of it goes into a new one, since a
// server that cannot start leaves every pane out of reach.

import { closeSync, copyFileSync, existsSync, openSync, rmSync } from 'node:fs';
import { DatabaseSync, type DatabaseSyncInstance } from '@photostructure/sqlite';
import { messageOf } from '../protocol/errors.ts';
import { JSON_TABLES, MIGRATIONS } from './store-schema.ts';

const DAMAGED = /malformed|not a database|no such table|unsupported file format/;

function connect(path: string): DatabaseSyncInstance {
  // SQLite gives its log the mode of this file.
  closeSync(openSync(path, 'a', 0o600));
  return new DatabaseSync(path);
}

function migrate(database: DatabaseSyncInstance): DatabaseSyncInstance {
  // With exclusive locking the log needs no shared-memory file, so the store opens on a full disk.
  database.exec('PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL');
  const { user_version: applied } = database.prepare('PRAGMA user_version').get() as { user_version: number };
  for (const [index, migration] of MIGRATIONS.entries())
    if (index >= applied) database.exec(`BEGIN; ${migration} PRAGMA user_version = ${index + 1}; COMMIT`);
  return database;
}

function assertWhole(database: DatabaseSyncInstance): void {
  const { quick_check: verdict } = database.prepare('PRAGMA quick_check(1)').get() as { quick_check: string };
  const broken = JSON_TABLES.find((table) =>
    database.prepare(`SELECT 1 FROM ${table} WHERE NOT json_valid(value)`).get(),
  );
  if (verdict !== 'ok' || broken) throw new Error(`malformed ${broken ? `records in ${broken}` : 'pages'}`);
}

function salvage(from: string, into: DatabaseSyncInstance): number {
  const source = new DatabaseSync(from);
  let saved = 0;
  into.exec('BEGIN');
  for (const table of [...JSON_TABLES, 'mail']) {
    try {
      for (const row of source
        .prepare(`SELECT * FROM ${table}${table === 'mail' ? '' : ' WHERE json_valid(value)'}`)
        .iterate()) {
        const values = Object.values(row) as string[];
        into.prepare(`INSERT OR IGNORE INTO ${table} VALUES (${values.map(() => '?')})`).run(...values);
        saved++;
      }
    } catch {
      // The rest of that table cannot be read.
    }
  }
  into.exec('COMMIT');
  source.close();
  return saved;
}

export function openWhole(path: string): { database: DatabaseSyncInstance; damage: string | null } {
  const found = connect(path);
  try {
    assertWhole(migrate(found));
    return { database: found, damage: null };
  } catch (error) {
    found.close();
    if (!DAMAGED.test(messageOf(error))) throw error;
    const aside = `${path}.damaged-${Date.now()}`;
    // The file stays locked until its statements have been collected, and a copy does not.
    for (const ending of ['-wal', ''].filter((ending) => existsSync(path + ending))) {
      copyFileSync(path + ending, aside + ending);
      rmSync(path + ending);
    }
    const database = migrate(connect(path));
    const damage =
      `The database was damaged (${messageOf(error)}), and is kept as ${aside}. ${salvage(aside, database)} records could be read from it. ` +
      'Every running pane is here, perhaps under a new name, and no checkout or conversation was touched.';
    return { database, damage };
  }
}
