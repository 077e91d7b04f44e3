// Every log that is known, and the conversations that they make.

import { statSync } from 'node:fs';
import type { Log } from '../../../agents/logs/reader.ts';
import { inAnyOf } from '../../../platform/paths.ts';
import { PaddockError } from '../../../protocol/errors.ts';
import { type Arrangement, arrange, fileKey, type Listed } from './conversations.ts';
import type { IndexDatabase } from './database.ts';
import { aboutOf, type Found, type Home, type IndexedLog, type Known, keyOf, readerOf, unread } from './log.ts';
import { forgetRecords } from './reading.ts';

/** For the share of the work that a conversation in a database is. */
const GUESSED_ROWS_BYTES = 256 * 1024;

/** A shorter start of an id would too easily come to mean another conversation. */
const SHORTEST_REFERENCE = 4;

export function onDisk(log: Log, home: Home): Found {
  const { size, mtimeMs, birthtimeMs } = statSync(log.path);
  const { rows, about } = log;
  return {
    home,
    size: rows ? GUESSED_ROWS_BYTES : size,
    stamp: rows?.stamp ?? `${size} ${mtimeMs}`,
    // Rows share their file's times, which would have every conversation stored again at each change to one.
    modifiedAt: rows ? (about?.updatedAt ?? mtimeMs) : mtimeMs,
    createdAt: rows ? 0 : birthtimeMs,
    ...log,
  };
}

/** Whether two values would be stored alike. Each look asks this of every log, and writing both out is far slower. */
function alike(one: unknown, other: unknown): boolean {
  if (one === other || !one || !other || typeof one !== 'object' || typeof other !== 'object')
    return Object.is(one, other);
  const [a, b] = [one, other] as [Record<string, unknown>, Record<string, unknown>];
  for (const key in a) if (!alike(a[key], b[key])) return false;
  for (const key in b) if (b[key] !== undefined && !(key in a)) return false;
  return true;
}

export class Catalog {
  readonly logs = new Map<string, IndexedLog>();
  /** Grows with every change. */
  revision = 0;
  #arrangement: Arrangement | undefined;
  /** Kept until that log changes, since one busy agent has the list made again at every look. */
  readonly #abouts = new Map<IndexedLog, Known>();
  readonly #homes = new Map<string, Home>();

  constructor(private readonly database: IndexDatabase) {
    for (const { number, state } of database.all<{ number: number; state: string }>('SELECT * FROM logs')) {
      const log: IndexedLog = Object.assign(JSON.parse(state), { number });
      log.found.home = this.shared(log.found.home);
      if (readerOf(log.found)) this.logs.set(keyOf(log.found), log);
    }
  }

  /** One object for all the logs of a home, which is then compared at once, and copied to the main thread only once. */
  shared(home: Home): Home {
    const key = JSON.stringify(home);
    const shared = this.#homes.get(key) ?? home;
    this.#homes.set(key, shared);
    return shared;
  }

  /** Newest first. */
  get conversations(): Listed[] {
    return this.#arranged().conversations;
  }

  within(folders: string[] | null): Listed[] {
    const { conversations } = this;
    if (!folders) return conversations;
    const covered = inAnyOf(folders);
    return conversations.filter(({ cwd }) => cwd !== null && covered(cwd));
  }

  about(log: IndexedLog): Readonly<Known> {
    const about = this.#abouts.get(log) ?? aboutOf(log);
    this.#abouts.set(log, about);
    return about;
  }

  /** By id, or by the start of one, in any letter case. */
  named(reference: string): Listed | undefined {
    const exact = this.conversations.find(({ id }) => id === reference);
    if (exact || reference.length < SHORTEST_REFERENCE) return exact;
    const fits = this.conversations.filter(({ id }) => id.toLowerCase().startsWith(reference.toLowerCase()));
    if (fits.length <= 1) return fits[0];
    throw new PaddockError(
      'invalid',
      `"${reference}" is the start of ${fits.length} conversations' ids. Give more of it.`,
    );
  }

  /** The log that this one starts in, after a fork or a rewind. */
  baseOf(log: IndexedLog): { log: IndexedLog; bytes: number } | undefined {
    const { base } = this.about(log);
    if (!base || log.found.copy) return undefined;
    const parent = this.#arranged().files.get(fileKey(log, base.conversation));
    return parent && parent !== log ? { log: parent, bytes: base.bytes } : undefined;
  }

  /** Takes in a log as it is now. */
  note(found: Found, known = this.logs.get(keyOf(found))): IndexedLog {
    if (known && alike(known.found, found)) return known;
    const number = known?.number ?? this.database.run('INSERT INTO logs (created) VALUES (?)', found.createdAt);
    const log = Object.assign(known ?? { number, glimpse: null, progress: unread() }, { found });
    this.logs.set(keyOf(found), log);
    this.save(log);
    return log;
  }

  save(log: IndexedLog): void {
    this.database.run('UPDATE logs SET state = ? WHERE number = ?', JSON.stringify(log), log.number);
    this.#changed(log);
  }

  forget(log: IndexedLog): void {
    forgetRecords(this.database, log);
    this.database.run('DELETE FROM logs WHERE number = ?', log.number);
    this.logs.delete(keyOf(log.found));
    this.#changed(log);
  }

  #changed(log: IndexedLog): void {
    this.#abouts.delete(log);
    this.revision++;
    this.#arrangement = undefined;
  }

  #arranged(): Arrangement {
    this.#arrangement ??= arrange([...this.logs.values()], (log) => this.about(log));
    return this.#arrangement;
  }
}
