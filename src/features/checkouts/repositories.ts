import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Agents } from '../../agents/agents.ts';
import { type Base, baseOf } from '../../git/base.ts';
import { digestOf } from '../../git/changes.ts';
import { type Checkout, checkoutAt, repositoryAt } from '../../git/checkout.ts';
import type { Git } from '../../git/git.ts';
import { withOwnObjects } from '../../git/snapshot.ts';
import { Watches } from '../../git/watch.ts';
import type { Worktree, Worktrees } from '../../git/worktrees.ts';
import { KeyedLock, mapFewAtOnce } from '../../platform/concurrency.ts';
import type { LoginEnvironment } from '../../platform/login-environment.ts';
import type { Environment } from '../../platform/programs.ts';
import { hasLinkedWorktrees, projectRoot } from '../../platform/project.ts';
import type { Clash, Repository } from '../../protocol/checkout.ts';
import { messageOf, PaddockError } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import { clashesAmong } from './clashes.ts';
import type { CheckoutRecords } from './records.ts';
import { type KnownSides, sidesOf } from './sides.ts';
import { type Survey, survey } from './survey.ts';

/** A change is followed by others, so git waits this long, and twice as long as its last look took. */
const SETTLE_MS = 200;

/** With more checkouts than this, finding clashes takes long enough for a client to be shown the rest meanwhile. */
const MANY = 8;

/** Snapshots' objects are thrown away after this long. */
const OBJECTS_MS = 3600_000;

export interface CheckoutRef {
  checkout: string;
  env?: Environment | undefined;
}

/** A checkout, among those of its repository. */
export interface Located {
  checkout: Checkout;
  worktree: Worktree;
  main: Worktree;
  /** Those that git lists, the main one first. */
  all: Worktree[];
}

/** The checkouts whose submodules are the user's own: the main one, and the one that has the branch that work goes into. */
export function submoduleHomes({ checkout, main, all }: Located, into: string | undefined): Git[] {
  const homes = all.filter((other) => other === main || other.branch === into);
  return homes.filter(({ bare, removed }) => !bare && !removed).map(({ path }) => checkout.git.in(path));
}

/** Where a project is inside its checkout, and where it is in the main one, whose settings count. */
export function projectIn({ checkout, main }: Located, directory: string): { inside: string; project: string } {
  const inside = relative(checkout.path, projectRoot(directory));
  return { inside, project: join(main.bare ? checkout.path : main.path, inside) };
}

function checkoutOrNone(directory: string): Checkout[] {
  try {
    return [checkoutAt(directory)];
  } catch {
    return [];
  }
}

interface Memory {
  tookMs: number;
  /** Each has the revision of its watch, if it had one. */
  surveys: Map<string, Survey & { revision: number | undefined }>;
  /** What is in the folder of snapshots' objects, or follows from that. */
  snapshots?: { since: number; sides: KnownSides; merges: Map<string, string[]> };
}

/** Knows how each repository's checkouts stand. It looks when asked, when a turn ends, and while a client watches. */
export class Repositories {
  /** Whatever adds or removes a checkout, or changes the trash, holds a lock here, by the repository's own folder. */
  readonly locks = new KeyedLock();
  readonly #surveying = new KeyedLock();
  readonly #memories = new Map<string, Memory>();
  readonly #touched = new Set<string>();

  constructor(
    private readonly worktrees: Worktrees,
    private readonly records: CheckoutRecords,
    private readonly watches: Watches,
    private readonly login: LoginEnvironment,
    private readonly feed: Feed,
    /** A folder for what need not outlive the server. */
    private readonly scratch: string,
    agents: Agents,
  ) {
    agents.on('watching', ({ pane, tracker }) =>
      tracker.on(
        'reduced',
        ({ turn }) => turn.running && !tracker.tracked.turn.running && this.touched(pane.record.cwd),
      ),
    );
  }

  async checkout({ checkout, env }: CheckoutRef): Promise<Checkout> {
    return checkoutAt(checkout, env ?? (await this.login.get()));
  }

  /** Like `checkout`, for a main worktree that may be bare. */
  async repository(main: string): Promise<Checkout> {
    return repositoryAt(main, await this.login.get());
  }

  async locate(place: CheckoutRef): Promise<Located> {
    return this.#among(await this.checkout(place));
  }

  /** Like `locate`, for a main worktree that may be bare. */
  async locateMain(main: string): Promise<Located> {
    return this.#among(await this.repository(main));
  }

  async #among(checkout: Checkout): Promise<Located> {
    const all = await this.worktrees.listed(checkout.git);
    const [main, worktree] = [all[0], all.find(({ path }) => path === checkout.path)];
    if (main && worktree) return { checkout, worktree, main, all };
    throw new PaddockError(
      'refused',
      `Git does not list ${checkout.path} as a checkout. \`git worktree repair\` there may fix that.`,
    );
  }

  baseOf({ checkout, worktree, main }: Located): Promise<Base | null> {
    return baseOf(checkout.git, worktree, main, this.records.get(checkout.path));
  }

  /** Looks again at the checkouts for which `again` holds, and at any new one. */
  async refresh(
    place: CheckoutRef,
    again = (_path: string) => true,
    revisions: Record<string, number> = {},
  ): Promise<Repository> {
    return this.#inTurn(place, async (located, memory) => {
      const began = performance.now();
      const surveys = await this.#survey(located, memory, again, revisions);
      const clashes = await this.#clashesAmong(located, memory, surveys).catch((error) => {
        this.feed.report('clashes', messageOf(error));
        return [];
      });
      memory.tookMs = performance.now() - began;
      const repository = { id: located.main.path, checkouts: surveys.map(({ info }) => info), clashes };
      this.feed.publish('repositories', repository.id, repository);
      return repository;
    });
  }

  /** Looks at every checkout, but not for clashes, which are most of the work. */
  glance(place: CheckoutRef): Promise<Repository> {
    return this.#inTurn(place, async (located, memory) => {
      const surveys = await this.#survey(located, memory, () => true, {});
      return { id: located.main.path, checkouts: surveys.map(({ info }) => info), clashes: [] };
    });
  }

  async #inTurn<T>(place: CheckoutRef, look: (located: Located, memory: Memory) => Promise<T>): Promise<T> {
    const { common } = await this.checkout(place);
    return this.#surveying.hold(common, async () => {
      const located = await this.locate(place);
      const memory = this.#memories.get(located.main.path) ?? { tookMs: 0, surveys: new Map() };
      this.#memories.set(located.main.path, memory);
      return look(located, memory);
    });
  }

  async #survey(
    located: Located,
    memory: Memory,
    again: (path: string) => boolean,
    revisions: Record<string, number>,
  ): Promise<Survey[]> {
    const known = memory.surveys;
    const worktrees = located.all.filter(({ bare }) => !bare);
    const due = worktrees.filter(({ path }) => !known.has(path) || again(path));
    for (const one of await survey(located, this.records, due))
      known.set(one.info.path, { ...one, revision: revisions[one.info.path] });
    const surveys = worktrees.flatMap(({ path }) => known.get(path) ?? []);
    memory.surveys = new Map(surveys.map((one) => [one.info.path, one]));
    return surveys;
  }

  async #clashesAmong({ checkout, main }: Located, memory: Memory, surveys: Survey[]): Promise<Clash[]> {
    if (surveys.length < 2) return [];
    const objects = join(this.scratch, `objects-${digestOf(main.path)}`);
    if (!memory.snapshots || Date.now() - memory.snapshots.since > OBJECTS_MS) {
      await rm(objects, { recursive: true, force: true });
      memory.snapshots = { since: Date.now(), sides: new Map(), merges: new Map() };
    }
    const sides = await sidesOf(checkout, objects, surveys, memory.snapshots.sides);
    return clashesAmong((await withOwnObjects(checkout, objects)).git, sides, memory.snapshots.merges);
  }

  /** Says that a checkout has changed. Its repository is looked at soon, if there is another checkout to clash with. */
  touched(directory: string): void {
    if (this.#touched.size === 0) setTimeout(() => this.#lookAtTouched(), SETTLE_MS);
    this.#touched.add(directory);
  }

  #lookAtTouched(): void {
    const checkouts = [...this.#touched].flatMap(checkoutOrNone);
    this.#touched.clear();
    const paths = new Set(checkouts.map(({ path }) => path));
    const worthALook = checkouts.filter(({ common, path }) => this.#memories.has(path) || hasLinkedWorktrees(common));
    for (const { path } of new Map(worthALook.map((checkout) => [checkout.common, checkout])).values())
      this.refresh({ checkout: path }, (other) => paths.has(other)).catch(() => {});
  }

  async changed(
    { only, ...place }: CheckoutRef & { only?: string[] | undefined },
    known: Record<string, number>,
    signal: AbortSignal,
  ): Promise<Record<string, number>> {
    const { watches } = this;
    const first = await this.locate(place);
    const home = { ...place, checkout: first.main.bare ? first.checkout.path : first.main.path };
    const isWatched = (path: string) => !only || only.includes(path) || path === home.checkout;
    let { all } = first;
    if (all.length > MANY && !this.feed.state.repositories[first.main.path]) await this.#publishGlance(home);
    while (!signal.aborted) {
      const stirred = new AbortController();
      const onChange = (path: string) => path in known && stirred.abort();
      watches.on('changed', onChange);
      const present = all.filter(({ path, removed, bare }) => !removed && !bare && isWatched(path));
      const entries = await mapFewAtOnce(
        present,
        async ({ path }) => [path, await watches.revision(checkoutAt(path), { untracked: true })] as const,
      ).catch(() => []);
      const revisions = Object.fromEntries(entries);
      const same =
        entries.length === Object.keys(known).length && entries.every(([path, revision]) => known[path] === revision);
      if (same)
        await Promise.race([
          sleep(Watches.RENEW_MS, null, { signal: stirred.signal }).catch(() => {}),
          once(signal, 'abort', { signal: stirred.signal }).catch(() => {}),
        ]);
      watches.off('changed', onChange);
      const quiet = !stirred.signal.aborted;
      stirred.abort();
      const memory = this.#memories.get(first.main.path);
      if (!same) {
        const hasChanged = (path: string) => isWatched(path) && memory?.surveys.get(path)?.revision !== revisions[path];
        await this.refresh(home, hasChanged, revisions);
        return revisions;
      }
      if (quiet) continue;
      await sleep(SETTLE_MS + 2 * (memory?.tookMs ?? 0));
      ({ all } = await this.locate(home));
    }
    return known;
  }

  async #publishGlance(place: CheckoutRef): Promise<void> {
    const { feed } = this;
    const repository = await this.glance(place);
    if (!feed.state.repositories[repository.id]) feed.publish('repositories', repository.id, repository);
  }
}
