// Keeps the index in step with the disk: it looks when asked, and then reads what has changed in the background.

import { setImmediate as nextTurn } from 'node:timers/promises';
import { inAnyOf } from '../../../platform/paths.ts';
import type { IndexStatus, NotUnderstood } from '../../../protocol/conversation.ts';
import { hasCode, messageOf } from '../../../protocol/errors.ts';
import { type Catalog, onDisk } from './catalog.ts';
import type { IndexDatabase } from './database.ts';
import { HomeDisk } from './disk.ts';
import { type Found, type Home, type IndexedLog, isBehind, keyIn, keyOf, readerOf } from './log.ts';
import { lineage } from './pages.ts';
import type { Pins } from './pins.ts';
import { readSlice } from './reading.ts';
import { glimpse } from './records.ts';
import { notUnderstood } from './unknown.ts';

/** Each commit makes one more piece of the word index for every search to look in. A crash loses only this much work. */
const COMMIT_MS = 4000;
const REPORT_MS = 250;

export interface IndexerOptions {
  database: IndexDatabase;
  catalog: Catalog;
  pins: Pins;
  report(status: IndexStatus): void;
}

export class Indexer {
  /** The logs to read, the most wanted last. */
  #queue: IndexedLog[] = [];
  readonly #waiting = new Map<IndexedLog, (() => void)[]>();
  readonly #failures = new Map<IndexedLog | string, { agent: string; message: string }>();
  #working: Promise<void> | undefined;
  #bytes = { done: 0, total: 0 };
  #reportedAt = 0;
  #notUnderstood: { revision: number; counts: NotUnderstood[] } = { revision: -1, counts: [] };
  #commit: NodeJS.Timeout | undefined;

  constructor(private readonly options: IndexerOptions) {}

  get status(): IndexStatus {
    const { database, catalog } = this.options;
    const { revision } = catalog;
    // It takes a pass over every log, so it waits for the reading to end.
    if (this.#queue.length === 0 && this.#notUnderstood.revision !== revision)
      this.#notUnderstood = { revision, counts: notUnderstood(database, catalog) };
    const byAgent = new Map<string, string[]>();
    for (const { agent, message } of this.#failures.values())
      byAgent.set(agent, [...(byAgent.get(agent) ?? []).slice(0, 1), message]);
    return {
      progress: this.#queue.length > 0 ? Math.min(0.99, this.#bytes.done / (this.#bytes.total || 1)) : null,
      revision,
      notUnderstood: this.#notUnderstood.counts,
      warnings: [...byAgent].map(([agent, [first, more]]) => ({
        agent,
        message: `${first}${more ? ', and more' : ''}`,
      })),
    };
  }

  /**
   * Finds the logs in these homes, and learns enough of each for the list. The others of their agents are forgotten.
   * With `folders`, a file that is known to be of some other directory is only seen to exist.
   */
  look(homes: Home[], folders: string[] | null = null): void {
    const { catalog } = this.options;
    const adapters = new Set(homes.map(({ adapter }) => adapter));
    const ofThese = () => [...catalog.logs.values()].filter(({ found }) => adapters.has(found.home.adapter));
    for (const adapter of adapters) this.#failures.delete(adapter);
    const covered = folders && inAnyOf(folders);
    const elsewhere = ({ found, progress: { known } }: IndexedLog) =>
      !!covered && !found.rows && !found.about?.cwd && !!known.cwd && !covered(known.cwd);
    const present = new Set<IndexedLog>();
    for (const home of homes) this.#survey(home, present, { passOver: elsewhere });
    for (const log of ofThese()) {
      // Where looking failed, a log that was not seen may well be there.
      if (!log.found.copy && !present.has(log) && !this.#failures.has(log.found.home.adapter)) this.#forget(log);
      else if (!log.found.copy) this.#glimpse(log);
    }
    this.syncCopies();
    this.#enqueue(
      ofThese()
        .filter(isBehind)
        .sort((a, b) => a.found.modifiedAt - b.found.modifiedAt),
    );
  }

  /** Finds the logs in these homes that have changed since then, and learns whose they are. It reads and forgets none. */
  changedSince(homes: Home[], since: number): IndexedLog[] {
    const changed = new Set<IndexedLog>();
    for (const home of homes) this.#survey(home, changed, { since });
    for (const log of changed) this.#glimpse(log);
    return [...changed];
  }

  /** Lists the copy of each pinned conversation whose log is gone, and no other. */
  syncCopies(): void {
    const { catalog, pins } = this.options;
    const copies = pins.any ? pins.copiesBesides(catalog.conversations.filter(({ copyOnly }) => !copyOnly)) : [];
    const listed = new Set(copies.filter(readerOf).map((found) => catalog.note(found)));
    for (const log of [...catalog.logs.values()]) if (log.found.copy && !listed.has(log)) this.#forget(log);
    this.#enqueue([...listed].filter(isBehind));
  }

  /** Finds the logs that are new in a conversation's home, if it may have gone on in one. */
  lookForSequel(log: IndexedLog): void {
    if (log.found.copy || !log.found.about?.file) return;
    const present = new Set<IndexedLog>();
    const known = new Set(this.options.catalog.logs.values());
    this.#survey(log.found.home, present, { passOver: () => true });
    for (const other of present) if (!known.has(other)) this.#glimpse(other);
  }

  /** Looks at one log again. */
  recheck(log: IndexedLog): void {
    const { found } = log;
    if (found.rows) this.#survey(found.home, new Set(), { one: found });
    else {
      try {
        this.options.catalog.note({ ...found, ...onDisk({ path: found.path }, found.home) });
        if (log.found.size < log.progress.offset) this.#glimpse(log);
      } catch (error) {
        this.#failed(log, error);
      }
    }
  }

  /** Reads a log before all others. Gives why that failed, or null. */
  async read(log: IndexedLog): Promise<string | null> {
    if (isBehind(log)) {
      const done = new Promise<void>((resolve) => this.#waiting.set(log, [...(this.#waiting.get(log) ?? []), resolve]));
      this.#enqueue([log]);
      await done;
    }
    return this.#failures.get(log)?.message ?? null;
  }

  /** Resolves once every log that is known has been read, and every pinned copy is up to date. */
  async finished(): Promise<void> {
    await this.#working;
  }

  #survey(
    given: Home,
    present: Set<IndexedLog>,
    {
      one,
      since = Number.NEGATIVE_INFINITY,
      passOver,
    }: { one?: Found; since?: number; passOver?(log: IndexedLog): boolean },
  ): void {
    const { catalog } = this.options;
    const home = catalog.shared(given);
    const only = one && keyOf(one);
    const disk = new HomeDisk();
    let seen = false;
    for (const log of disk.attempt(() => readerOf({ home }).find(home.env, disk, one?.rows?.id)) ?? []) {
      const key = keyIn(home, log);
      const known = catalog.logs.get(key);
      if (known && passOver?.(known)) present.add(known);
      if ((known && present.has(known)) || (only && key !== only)) continue;
      const found = disk.attempt(() => onDisk(log, home));
      if (found && found.modifiedAt >= since) present.add(catalog.note(found, known));
      seen ||= !!found;
    }
    const [message] = disk.failures;
    if (message) this.#failures.set(home.adapter, { agent: home.agent, message });
    const missing = only && !seen && !message && catalog.logs.get(only);
    if (missing) this.#forget(missing);
  }

  #glimpse(log: IndexedLog): void {
    const { found, progress } = log;
    if (!isBehind(log) || log.glimpse?.stamp === found.stamp) return;
    try {
      log.glimpse = {
        stamp: found.stamp,
        known: glimpse(found, found.rows || found.size > progress.offset ? progress.known : {}),
      };
    } catch (error) {
      this.#failed(log, error);
      return;
    }
    this.options.catalog.save(log);
  }

  #failed(log: IndexedLog, error: unknown): void {
    if (hasCode(error, 'ENOENT')) this.#forget(log);
    else this.#failures.set(log, { agent: log.found.home.agent, message: `${log.found.path}: ${messageOf(error)}` });
  }

  #forget(log: IndexedLog): void {
    this.options.catalog.forget(log);
    this.#failures.delete(log);
    this.#leave(log);
  }

  #leave(log: IndexedLog): void {
    const index = this.#queue.lastIndexOf(log);
    if (index !== -1) this.#queue.splice(index, 1);
    for (const resolve of this.#waiting.get(log) ?? []) resolve();
    this.#waiting.delete(log);
  }

  #enqueue(logs: IndexedLog[]): void {
    const left = ({ found, progress }: IndexedLog) => Math.max(0, found.size - progress.offset);
    const moved = new Set([...logs, ...this.#waiting.keys()]);
    this.#queue = [...this.#queue.filter((log) => !moved.has(log)), ...moved];
    this.#bytes.total = this.#queue.reduce((sum, log) => sum + left(log), this.#bytes.done);
    this.#working ??= this.#work();
  }

  async #work(): Promise<void> {
    const { catalog, pins, report } = this.options;
    await nextTurn();
    do {
      for (let log = this.#queue.at(-1); log; log = this.#queue.at(-1)) {
        this.#step(log);
        await nextTurn();
      }
      for (const row of pins.any ? catalog.conversations : []) {
        if (!pins.has(row)) continue;
        await pins
          .keep(row, lineage(catalog, row.log), { onlyIfPinned: true })
          .catch((error) => this.#failed(row.log, error));
      }
    } while (this.#queue.length > 0);
    this.#bytes = { done: 0, total: 0 };
    this.#working = undefined;
    this.#commitSoon();
    report(this.status);
  }

  #step(log: IndexedLog): void {
    const { catalog, database, report } = this.options;
    const before = log.progress.offset;
    this.#failures.delete(log);
    try {
      readSlice(database, log);
      catalog.save(log);
      if (!isBehind(log)) this.#leave(log);
    } catch (error) {
      catalog.save(log);
      this.#failed(log, error);
      this.#leave(log);
    }
    this.#bytes.done += log.found.rows && !isBehind(log) ? log.found.size : Math.max(0, log.progress.offset - before);
    this.#commitSoon();
    if (performance.now() - this.#reportedAt < REPORT_MS) return;
    this.#reportedAt = performance.now();
    report(this.status);
  }

  #commitSoon(): void {
    this.#commit ??= setTimeout(() => {
      this.#commit = undefined;
      this.options.database.commit();
    }, COMMIT_MS);
  }
}
