import { closeSync, constants, existsSync, openSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { DatabaseSync, type DatabaseSyncInstance } from '@photostructure/sqlite';
import type { Database, Disk } from '../../agents/logs/reader.ts';
import { hasCode, messageOf } from '../../protocol/errors.ts';
import { linesOf } from './lines.ts';

/** How long to wait for another program's lock on its database. */
const BUSY_MS = 1000;

export function withFile<T>(path: string, use: (fd: number) => T): T {
  // Opening a named pipe would otherwise wait for good.
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    return use(fd);
  } finally {
    closeSync(fd);
  }
}

export function openDatabase(path: string): DatabaseSyncInstance {
  // A plain reader would create the write-ahead files of a database that nobody has open, and leave them behind.
  const inUse = existsSync(`${path}-wal`) || existsSync(`${path}-journal`);
  const address = new URL(`${pathToFileURL(path)}?${inUse ? 'mode=ro' : 'immutable=1'}`);
  return new DatabaseSync(address, { readOnly: true, timeout: BUSY_MS });
}

/** The disk for one look at one agent's home. */
export class Survey implements Disk {
  readonly failures: string[] = [];
  readonly #databases: DatabaseSyncInstance[] = [];

  files(folder: string, name: RegExp, depth: number): string[] {
    const entries = this.attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];
    return entries.flatMap((entry) => {
      if (entry.isDirectory()) return depth > 0 ? this.files(join(folder, entry.name), name, depth - 1) : [];
      return entry.isFile() && name.test(entry.name) ? join(folder, entry.name) : [];
    });
  }

  text(path: string): string | undefined {
    return this.attempt(() => new TextDecoder().decode(withFile(path, readFileSync as (fd: number) => Buffer)));
  }

  json(path: string): unknown {
    try {
      return JSON.parse(this.text(path) ?? 'null') ?? undefined;
    } catch {
      // Its agent may be writing it.
      return undefined;
    }
  }

  records(path: string): unknown[] {
    return this.attempt(() => withFile(path, (fd) => [...linesOf(fd, 0)].flatMap(({ record }) => record ?? []))) ?? [];
  }

  database(path: string): Database | undefined {
    const database = existsSync(path) ? this.attempt(() => openDatabase(path)) : undefined;
    if (database) this.#databases.push(database);
    return database;
  }

  attempt<T>(look: () => T): T | undefined {
    try {
      return look();
    } catch (error) {
      if (!hasCode(error, 'ENOENT', 'ENOTDIR')) this.failures.push(messageOf(error));
      return undefined;
    }
  }

  close(): void {
    for (const database of this.#databases.splice(0)) database.close();
  }
}
