import { closeSync, constants, existsSync, openSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { DatabaseSync } from '@photostructure/sqlite';
import { parseJson } from '../../agents/logs/parts.ts';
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

export function withDatabase<T>(path: string, use: (database: Database) => T): T {
  // A plain reader would create the write-ahead files of a database that nobody has open, and leave them behind.
  const inUse = existsSync(`${path}-wal`) || existsSync(`${path}-journal`);
  const address = new URL(`${pathToFileURL(path)}?${inUse ? 'mode=ro' : 'immutable=1'}`);
  // It would also leave its marks in the shared index.
  if (existsSync(`${path}-shm`)) address.searchParams.set('readonly_shm', '1');
  const database = new DatabaseSync(address, { readOnly: true, timeout: BUSY_MS });
  try {
    return use(database);
  } finally {
    database.close();
  }
}

/** The disk for one look at one agent's home. */
export class Survey implements Disk {
  readonly failures: string[] = [];

  files(folder: string, name: RegExp, depth: number): string[] {
    return this.#entries(folder).flatMap((entry) => {
      if (entry.isDirectory()) return depth > 0 ? this.files(join(folder, entry.name), name, depth - 1) : [];
      return entry.isFile() && name.test(entry.name) ? join(folder, entry.name) : [];
    });
  }

  folders(folder: string): string[] {
    return this.#entries(folder).flatMap((entry) => (entry.isDirectory() ? join(folder, entry.name) : []));
  }

  text(path: string): string | undefined {
    return this.attempt(() => new TextDecoder().decode(withFile(path, readFileSync as (fd: number) => Buffer)));
  }

  json(path: string): unknown {
    // Its agent may be writing it.
    return parseJson(this.text(path));
  }

  records(path: string): unknown[] {
    return this.attempt(() => withFile(path, (fd) => [...linesOf(fd, 0)].flatMap(({ record }) => record ?? []))) ?? [];
  }

  inDatabase<Row>(path: string, read: (database: Database) => Row[]): Row[] {
    const rows = existsSync(path) ? this.attempt(() => withDatabase(path, read), `${path}: `) : [];
    return rows ?? [];
  }

  query(path: string, sql: string, ...values: (string | null)[]): unknown[] {
    return this.inDatabase(path, (database) => database.prepare(sql).all(...values));
  }

  attempt<T>(look: () => T, where = ''): T | undefined {
    try {
      return look();
    } catch (error) {
      if (!hasCode(error, 'ENOENT', 'ENOTDIR')) this.failures.push(where + messageOf(error));
      return undefined;
    }
  }

  #entries(folder: string) {
    return this.attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  }
}
