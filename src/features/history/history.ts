import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Adapter } from '../../agents/adapter.ts';
import type { Agents } from '../../agents/agents.ts';
import { placeOf } from '../../agents/listening/place.ts';
import { ownLog } from '../../agents/logs/own-log.ts';
import type { Worktrees } from '../../git/worktrees.ts';
import type { Continuation } from '../../launch/request.ts';
import { trailOf } from '../../launch/trail.ts';
import type { Pane } from '../../panes/pane.ts';
import type { Panes } from '../../panes/panes.ts';
import { inAnyOf, isWithin } from '../../platform/paths.ts';
import type { Environment } from '../../platform/programs.ts';
import { projectRoot } from '../../platform/project.ts';
import type { Conversation, IndexStatus, Page } from '../../protocol/conversation.ts';
import type { Feed } from '../../protocol/feed.ts';
import type { Homes } from './homes.ts';
import type { IndexPaths, PinnedRow, Scope } from './indexing/index.ts';
import type { PagePosition } from './indexing/pages.ts';
import { IndexThread } from './thread.ts';

/** A conversation that someone is reading is looked at this often. Watching would miss databases' writes. */
const FOLLOW_MS = 400;

/** Agents delete logs after weeks, so pinned copies are brought up to date soon after a start, and then daily. */
const PIN_UPKEEP = { firstMs: 5 * 60_000, everyMs: 24 * 3600_000 };

export interface Asked {
  path?: string | undefined;
  wait: Scope['wait'];
  env?: Environment | undefined;
}

export const continuing = ({ ownId, path, home }: PinnedRow, how: Continuation['how']): Continuation => ({
  how,
  id: ownId,
  log: path,
  variables: home.env,
});

/** What an answer from the index may lack. */
export const shortfallOf = ({ revision: _, ...shortfall }: IndexStatus) => shortfall;

/** The conversations that this host's agents have saved. */
export class History {
  readonly index: IndexThread;
  #status: IndexStatus = { progress: null, revision: 0, warnings: [], notUnderstood: [] };
  #threadRevision = 0;

  constructor(
    readonly homes: Homes,
    private readonly agents: Agents,
    private readonly panes: Panes,
    private readonly worktrees: Worktrees,
    private readonly feed: Feed,
    private readonly paths: IndexPaths,
  ) {
    this.index = new IndexThread({ index: paths.index, pins: paths.pins }, (status) => this.#publish(status));
    agents.on('watching', ({ pane, tracker }) => {
      tracker.on('reduced', (before) => {
        const { agent, since } = tracker.tracked;
        if (agent === null || since === before.since || !tracker.adapter?.reader) return;
        const { cwd, env } = placeOf(tracker);
        this.homes.remember([{ agent, adapter: tracker.adapter.id, env }]);
        void worktrees.of(cwd);
      });
      pane.on('announced', (path) => this.#announced(pane, path).catch(() => {}));
    });
    setTimeout(() => {
      this.#keepPins();
      setInterval(() => this.#keepPins(), PIN_UPKEEP.everyMs);
    }, PIN_UPKEEP.firstMs);
  }

  async list(asked: Asked) {
    const { scope, covers } = await this.#scopeOf(asked);
    const [{ rows, status }] = await Promise.all([this.index.call('list', scope), this.#noticeWorktrees(asked)]);
    const describe = this.describer();
    return { conversations: rows.filter(covers).map(describe), ...shortfallOf(status) };
  }

  async search({ query, limit, ...asked }: Asked & { query: string; limit: number }) {
    const { scope, covers } = await this.#scopeOf(asked);
    const [{ rows, more, status }] = await Promise.all([
      this.index.call('search', { ...scope, query, limit }),
      this.#noticeWorktrees(asked),
    ]);
    const describe = this.describer();
    const hits = rows.filter(({ row }) => covers(row)).map(({ row, found }) => ({ ...describe(row), ...found }));
    return { hits, more, ...shortfallOf(status) };
  }

  /** Looks at its log again. */
  async get(conversation: string, env?: Environment): Promise<PinnedRow> {
    return this.index.call('get', { conversation, homes: await this.homes.all(env) });
  }

  async page(conversation: string, where: PagePosition, env?: Environment): Promise<Page> {
    const { row, ...page } = await this.index.call('page', { conversation, where, homes: await this.homes.all(env) });
    return { conversation: this.describer()(row), ...page };
  }

  async changed(conversation: string, stamp: string, signal: AbortSignal): Promise<void> {
    do await sleep(FOLLOW_MS);
    while (!signal.aborted && (await this.index.call('stamp', conversation)) === stamp);
  }

  async pin(conversation: string, pinned: boolean, env?: Environment): Promise<Conversation> {
    return this.describer()(await this.index.call('pin', { conversation, pinned, homes: await this.homes.all(env) }));
  }

  /** The conversation that an agent knows by this id, or keeps in this file, if it has saved anything of it. */
  async locate(adapter: string, which: { id: string } | { path: string }): Promise<PinnedRow | null> {
    const homes = (await this.homes.all()).filter((home) => home.adapter === adapter);
    return homes.length > 0 ? this.index.call('locate', { homes, ...which }) : null;
  }

  /** How to go on with the conversation that an agent knows by this id, if it has saved that and can. */
  async continuationOf(adapter: Adapter, id: string | null): Promise<Continuation | undefined> {
    const row = id && adapter.resume ? await this.locate(adapter.id, { id }) : null;
    return row && !row.copyOnly ? continuing(row, 'resume') : undefined;
  }

  async ofPane(reference: string): Promise<string | null> {
    const { pane, tracker } = this.agents.find(reference);
    const last = trailOf(pane).agent;
    const adapter = tracker.adapter ?? (last && this.agents.profile(last.id).adapter);
    const id = tracker.tracked.conversation?.id ?? last?.conversation;
    const row = adapter && id ? await this.locate(adapter.id, { id }) : null;
    return row?.id ?? null;
  }

  /** Turns the index's rows into what clients see, with the panes as they are now. */
  describer(): (row: PinnedRow) => Conversation {
    const { panes, worktrees } = this;
    const open = new Map(panes.all.map(({ id, activity }) => [activity.conversation, id]));
    return ({ id, ownId, home, title, cwd, forkOf, createdAt, updatedAt, pinned, copyOnly }) => {
      const linked = cwd === null ? undefined : worktrees.around(cwd, createdAt || updatedAt);
      return {
        id,
        agent: home.agent,
        title,
        cwd,
        forkOf,
        updatedAt: new Date(updatedAt).toISOString(),
        worktree: linked ? { path: linked.path, branch: linked.branch, removed: linked.removed } : null,
        pinned,
        copyOnly,
        pane: open.get(ownId) ?? null,
      };
    };
  }

  /** The folders that a workspace covers: its own, and the same in each other checkout of its repository. */
  async foldersOf(path: string): Promise<{ folders: string[]; covers(cwd: string, at: number): boolean }> {
    const { worktrees } = this;
    const root = projectRoot(path);
    const checkouts = await worktrees.of(root);
    const [own] = checkouts
      .filter(({ path, removed }) => !removed && isWithin(path, root))
      .sort((a, b) => b.path.length - a.path.length);
    const inside = own ? relative(own.path, root) : '';
    const present = [root, ...checkouts.filter(({ removed }) => own && !removed).map(({ path }) => join(path, inside))];
    const removed = checkouts.filter(({ removed }) => own && removed).map(({ path }) => join(path, inside));
    const [inPresent, inRemoved] = [inAnyOf(present), inAnyOf(removed)];
    return {
      folders: [...present, ...removed],
      covers: (cwd, at) => inPresent(cwd) || (inRemoved(cwd) && worktrees.around(cwd, at)?.main === own?.main),
    };
  }

  /** For an answer about every directory, whose rows are to name their worktrees. */
  async #noticeWorktrees({ path, wait }: Asked): Promise<void> {
    if (path !== undefined || wait === 'known') return;
    await this.worktrees.notice(Object.values(this.feed.state.workspaces).map((workspace) => workspace.path));
  }

  async #scopeOf({ path, wait, env }: Asked): Promise<{ scope: Scope; covers(row: PinnedRow): boolean }> {
    const [homes, place] = await Promise.all([
      this.homes.all(env),
      path === undefined ? undefined : this.foldersOf(path),
    ]);
    return {
      scope: { homes, wait, folders: place?.folders ?? null },
      covers: ({ cwd, createdAt, updatedAt }) => !place || (cwd !== null && place.covers(cwd, createdAt || updatedAt)),
    };
  }

  async #announced(pane: Pane, named: string): Promise<void> {
    const { tracker } = this.agents.find(pane.id);
    const { adapter, tracked } = tracker;
    const path = adapter && ownLog(adapter, placeOf(tracker), named);
    if (!path || path === tracked.conversation?.log) return;
    const row = await this.locate(adapter.id, { path });
    if (!row || tracker.adapter !== adapter) return;
    tracker.hear('in-band', () => [{ type: 'conversation', id: row.ownId, log: path }]);
    tracker.commit();
  }

  #keepPins(): void {
    if (existsSync(this.paths.pins)) this.list({ wait: 'indexed' }).catch(() => {});
  }

  /** Null says that the thread has ended. Each thread counts revisions from zero. */
  #publish(status: IndexStatus | null): void {
    const changed = status !== null && status.revision !== this.#threadRevision;
    this.#threadRevision = status?.revision ?? 0;
    this.#status = {
      ...(status ?? { ...this.#status, progress: null }),
      revision: this.#status.revision + Number(changed),
    };
    this.feed.publish('history', 'index', this.#status);
  }
}
