// Opens other programs' databases so that none of their files changes.

import { existsSync, statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { DatabaseSync, type StatementSyncInstance } from '@photostructure/sqlite';
import type { Database } from '../../../agents/logs/reader.ts';

/** How long to wait for another program's lock on its database. */
const BUSY_MS = 1000;

/** A closed connection keeps its files open until its statements are collected, so connections are used again. */
const connections = new Map<string, Database & { state: string; close(): void }>();

function connect(address: string, state: string) {
  const database = new DatabaseSync(new URL(address), { readOnly: true, timeout: BUSY_MS });
  const statements = new Map<string, StatementSyncInstance>();
  function prepare(sql: string): StatementSyncInstance {
    const statement = statements.get(sql) ?? database.prepare(sql);
    statements.set(sql, statement);
    return statement;
  }
  return { state, prepare, close: () => database.close() };
}

/** It may be used only until the next call. */
export function foreignDatabase(path: string): Database {
  const { ino, size, mtimeMs } = statSync(path);
  // A plain reader would create the write-ahead files of a database that nobody has open, or mark their shared index.
  const inUse = existsSync(`${path}-wal`) || existsSync(`${path}-journal`);
  const shared = statSync(`${path}-shm`, { throwIfNoEntry: false });
  const address = `${pathToFileURL(path)}?${inUse ? `mode=ro&readonly_shm=${Number(!!shared)}` : 'immutable=1'}`;
  const state = [address, ino, inUse ? shared?.ino : [size, mtimeMs]].join(' ');
  const known = connections.get(path);
  if (known?.state === state) return known;
  connections.delete(path);
  known?.close();
  const fresh = connect(address, state);
  connections.set(path, fresh);
  return fresh;
}
