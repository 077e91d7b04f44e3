// What the main thread can ask of the index.

import { realpathSync } from 'node:fs';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { OwnPrices } from '../../../protocol/config.ts';
import type { Tokens } from '../../../protocol/contract/usage.ts';
import type { IndexStatus } from '../../../protocol/conversation.ts';
import { PaddockError } from '../../../protocol/errors.ts';
import { sumBy } from '../../../protocol/tokens.ts';
import { Catalog } from './catalog.ts';
import type { Listed, Row } from './conversations.ts';
import { IndexDatabase } from './database.ts';
import { Indexer } from './indexer.ts';
import { type Home, type IndexedLog, isBehind, keyOf } from './log.ts';
import { lineage, type PagePosition, Path, previewOf } from './pages.ts';
import { Pins } from './pins.ts';
import { understood } from './records.ts';
import { search } from './search.ts';
import { includes, type Selection } from './selection.ts';
import { spendingSince } from './spending.ts';

/** A log that takes longer than this to read through is shown from its last lines meanwhile. */
const PREVIEW_AFTER_MS = 100;

/** Looking for the log that a rewind starts lists folders, so a conversation that is followed gets that less often. */
const SEQUEL_MS = 2000;

export interface IndexPaths {
  index: string;
  pins: string;
}

export interface Scope {
  homes: Home[];
  wait: 'known' | 'listed' | 'indexed';
  /** Null for everywhere. */
  folders: string[] | null;
}

/** A conversation's id, and where to look for it if it is not known. */
export interface Reference {
  conversation: string;
  homes: Home[];
}

const pricesWith = async (own: OwnPrices = {}) => new (await import('./prices.ts')).Prices(own);

export type PinnedRow = Row & { pinned: boolean };

export class Index {
  readonly #database: IndexDatabase;
  readonly #catalog: Catalog;
  readonly #pins: Pins;
  readonly #indexer: Indexer;
  readonly #sequelSoughtAt = new WeakMap<IndexedLog, number>();
  readonly #dueLooks = new Map<string, Promise<void>>();

  constructor(paths: IndexPaths, report: (status: IndexStatus) => void, fail: (error: unknown) => never) {
    this.#database = new IndexDatabase(paths.index, fail);
    this.#catalog = new Catalog(this.#database);
    this.#pins = new Pins(paths.pins);
    this.#indexer = new Indexer({ database: this.#database, catalog: this.#catalog, pins: this.#pins, report });
  }

  async list(scope: Scope) {
    await this.#freshen(scope);
    return {
      rows: this.#catalog.within(scope.folders).map((listed) => this.#row(listed)),
      status: this.#indexer.status,
    };
  }

  async search({ query, limit, ...scope }: Scope & { query: string; limit: number }) {
    await this.#freshen(scope);
    const { hits, more } = search(this.#database, this.#catalog, this.#catalog.within(scope.folders), query, limit);
    const rows = hits.map(({ conversation, found }) => ({ row: this.#row(conversation), found }));
    return { rows, more, status: this.#indexer.status };
  }

  async spending({
    since,
    timeZone,
    ownPrices,
    selections,
    ...scope
  }: Omit<Scope, 'folders'> & { since: number; timeZone: string; ownPrices?: OwnPrices; selections?: Selection[] }) {
    const prices = await pricesWith(ownPrices);
    await this.#freshen({ ...scope, folders: null });
    const spent = spendingSince(this.#database, this.#catalog, { since, timeZone, prices, selections });
    return { spent, status: this.#indexer.status };
  }

  /** What each selection has used, or null for nothing. No other log is read through. */
  async totals({ selections, ownPrices }: { selections: Selection[]; ownPrices?: OwnPrices }) {
    const prices = await pricesWith(ownPrices);
    const homes = new Set(selections.flatMap(({ homes }) => homes));
    const earliest = Math.min(...selections.map(({ since }) => since));
    const changed = this.#indexer.changedSince([...homes], earliest);
    const totals: (Tokens | null)[] = [];
    for (const selection of selections) {
      const { since } = selection;
      const logs = changed.filter((log) => includes(selection, log.found.home, this.#catalog.about(log).cwd));
      await Promise.all(logs.map((log) => this.#indexer.read(log)));
      const spent =
        logs.length > 0 ? spendingSince(this.#database, this.#catalog, { since, timeZone: 'UTC', prices, logs }) : [];
      totals.push(sumBy(spent, () => '').get('') ?? null);
    }
    return totals;
  }

  /** A conversation, as its log is now. */
  async get(reference: Reference): Promise<PinnedRow> {
    return this.#row(this.#checked(reference));
  }

  /** The conversation that an agent knows by this id, or keeps in this file. */
  async locate({ homes, id, path }: { homes: Home[]; id?: string; path?: string }): Promise<PinnedRow | null> {
    const adapters = new Set(homes.map(({ adapter }) => adapter));
    const fits = (listed: Listed) =>
      adapters.has(listed.home.adapter) &&
      (path ? understood(() => realpathSync(listed.path), '') === path : listed.ownId === id);
    const known = this.#catalog.conversations.find(fits);
    if (known) this.#recheck(known.log);
    if (!this.#catalog.conversations.some(fits)) await this.#lookOnce(homes);
    const found = this.#catalog.conversations.find(fits);
    return found ? this.#row(found) : null;
  }

  async page({ where, ...reference }: Reference & { where: PagePosition }) {
    const { log } = this.#checked(reference);
    for (const { log: base } of lineage(this.#catalog, log).slice(1)) this.#indexer.recheck(base);
    const logs = lineage(this.#catalog, log);
    const read = Promise.all(logs.map(({ log }) => this.#indexer.read(log)));
    const previewable = where === 'end' && !log.found.rows && isBehind(log);
    const failures = await (previewable ? Promise.race([read, sleep(PREVIEW_AFTER_MS)]) : read);
    if (failures?.[0]) throw new PaddockError('refused', `That conversation could not be read: ${failures[0]}`);
    const row = this.#row(this.#known(reference.conversation));
    if (!failures) return { row, stamp: '', ...previewOf(log) };
    return { row, stamp: log.progress.stamp, ...new Path(this.#database, logs).piece(where) };
  }

  /** The stamp that a conversation's page would have now. */
  async stamp(conversation: string): Promise<string | null> {
    const before = this.#catalog.named(conversation)?.log;
    if (before && Date.now() - (this.#sequelSoughtAt.get(before) ?? 0) > SEQUEL_MS) {
      this.#sequelSoughtAt.set(before, Date.now());
      this.#indexer.lookForSequel(before);
    }
    const log = this.#catalog.named(conversation)?.log;
    if (log) this.#indexer.recheck(log);
    return log && this.#catalog.logs.has(keyOf(log.found)) ? log.found.stamp : null;
  }

  async pin({ pinned, ...reference }: Reference & { pinned: boolean }): Promise<PinnedRow> {
    const listed = this.#checked(reference);
    await (pinned ? this.#pins.keep(listed, lineage(this.#catalog, listed.log)) : this.#pins.remove(listed));
    this.#catalog.save(listed.log);
    this.#indexer.syncCopies();
    return this.#row(listed);
  }

  /** Returns once the thread may end. */
  async rest(): Promise<void> {
    await this.#indexer.finished();
    this.#database.commit();
  }

  async #freshen({ homes, wait, folders }: Scope): Promise<void> {
    if (wait !== 'known') this.#indexer.look(homes, folders);
    if (wait === 'indexed') await this.#indexer.finished();
  }

  /** The calls that have queued up meanwhile share one look. */
  #lookOnce(homes: Home[]): Promise<void> {
    const key = JSON.stringify(homes);
    const look =
      this.#dueLooks.get(key) ??
      nextTurn().then(() => {
        this.#dueLooks.delete(key);
        this.#indexer.look(homes);
      });
    this.#dueLooks.set(key, look);
    return look;
  }

  #recheck(log: IndexedLog): void {
    this.#indexer.recheck(log);
    this.#indexer.lookForSequel(log);
  }

  #checked({ conversation, homes }: Reference): Listed {
    const before = this.#catalog.named(conversation);
    if (before) this.#recheck(before.log);
    if (this.#catalog.named(conversation)?.copyOnly !== false) this.#indexer.look(homes);
    if (before && !this.#catalog.named(conversation))
      throw new PaddockError(
        'not-found',
        `The log of that conversation is gone, or holds no record that can be read: ${before.path}`,
      );
    return this.#known(conversation);
  }

  #known(conversation: string): Listed {
    const listed = this.#catalog.named(conversation);
    if (listed) return listed;
    throw new PaddockError(
      'not-found',
      `There is no conversation "${conversation}". \`paddock history --all\` lists them.`,
    );
  }

  #row(listed: Listed): PinnedRow {
    const { log: _, ...row } = listed;
    return { ...row, pinned: this.#pins.has(listed) };
  }
}
