import { closeSync, constants, existsSync, openSync, readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { Database, Disk } from '../../../agents/logs/reader.ts';
import { parseJson } from '../../../agents/signals/payload.ts';
import { hasCode, messageOf } from '../../../protocol/errors.ts';
import { foreignDatabase } from './foreign-database.ts';
import { linesOf } from './lines.ts';

export function withFile<T>(path: string, use: (fd: number) => T): T {
  // Opening a named pipe would otherwise wait for good.
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    return use(fd);
  } finally {
    closeSync(fd);
  }
}

/** The disk for one look at one agent's home. */
export class HomeDisk implements Disk {
  readonly failures: string[] = [];

  files(folder: string, name: RegExp, depth: number): string[] {
    const found: string[] = [];
    // Joining each name would normalize the whole path again.
    const walk = (inside: string, levels: number) => {
      for (const entry of this.#entries(inside)) {
        if (entry.isDirectory() && levels > 0) walk(inside + entry.name + sep, levels - 1);
        else if (entry.isFile() && name.test(entry.name)) found.push(inside + entry.name);
      }
    };
    walk(join(folder, sep), depth);
    return found;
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
    const rows = existsSync(path) ? this.attempt(() => read(foreignDatabase(path)), `${path}: `) : [];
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
