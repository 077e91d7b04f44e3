import { existsSync } from 'node:fs';
import { branchIn } from '../../git/base.ts';
import type { Checkout, Status } from '../../git/checkout.ts';
import { checkoutAt } from '../../git/checkout.ts';
import type { Git } from '../../git/git.ts';
import { asText } from '../../git/git.ts';
import { snapshot, withOwnObjects } from '../../git/snapshot.ts';
import type { Worktree } from '../../git/worktrees.ts';
import { mapFewAtOnce } from '../../platform/concurrency.ts';
import type { Table } from '../../platform/store.ts';
import { withTemporaryFolder } from '../../platform/temporary.ts';
import type { CheckoutInfo } from '../../protocol/checkout.ts';
import type { CheckoutRecords } from '../checkouts/records.ts';
import type { Located, Repositories } from '../checkouts/repositories.ts';
import type { Survey } from '../checkouts/survey.ts';
import { survey } from '../checkouts/survey.ts';
import type { Saved } from './events.ts';
import { SHOWN_FILES } from './events.ts';
import { measure } from './measure.ts';
import type { TaskRecord } from './record.ts';
import type { TaskRecords } from './records.ts';

export const UNREADABLE = 'Its checkout could not be read.';

/** What a worktree holds, or why that cannot be told. `null` is for one that is not there, and that git does not know. */
export type Reading = Saved | Error | null;

type Measured = Pick<Saved, 'from' | 'diff' | 'fingerprint'>;

/** How a task's worktree stood when it was last read. Measuring takes many runs of git, so this outlasts the server. */
export interface LastReading extends Pick<CheckoutInfo, 'stamp' | 'branch' | 'base'> {
  measured: Measured;
  /** Its uncommitted changes could not be measured, which may be different next time. */
  isPartial?: boolean | undefined;
}

/** Finds out how tasks in linked worktrees stand. Their commits are on their branches already, so nothing is fetched. */
export class WorktreeReader {
  constructor(
    private readonly repositories: Repositories,
    private readonly checkouts: CheckoutRecords,
    private readonly records: TaskRecords,
    private readonly lastReadings: Table<LastReading>,
  ) {
    records.on('removing', ({ id }) => lastReadings.putOrRetry(id, null));
  }

  /** Whether a checkout has changed since it was last read for its task. */
  isBehind({ id, head }: TaskRecord, info: CheckoutInfo): boolean {
    return differs(this.lastReadings.get(id), info) || head !== info.head;
  }

  async read(task: TaskRecord): Promise<Saved | null> {
    const [reading = null] = await this.readAll(task.own.main, [task]);
    if (reading instanceof Error) throw reading;
    return reading;
  }

  /** For tasks of the repository whose main checkout is `main`. */
  async readAll(main: string, tasks: TaskRecord[]): Promise<Reading[]> {
    const located = await this.repositories.locateMain(main);
    const byPath = new Map(located.all.map((worktree) => [worktree.path, worktree]));
    const places = await mapFewAtOnce(tasks, async (task) => {
      const { files, attended } = task;
      const isThere = existsSync(files);
      const worktree = byPath.get(files) ?? (isThere ? undefined : this.#followMove(task, located.all));
      if (!worktree) return isThere ? new Error(`Git does not list ${files} as a checkout.`) : null;
      // A queued task's folder is made again from its branch.
      if (worktree.removed && !isThere && !attended) return null;
      return withBranchKept(located.checkout.git, worktree, task);
    });
    const worktrees = places.filter((place): place is Worktree => place !== null && !(place instanceof Error));
    const surveys = new Map((await survey(located, this.checkouts, worktrees)).map((one) => [one.info.path, one]));
    return mapFewAtOnce([...tasks.entries()], async ([index, task]) => {
      const place = places[index] ?? null;
      if (place === null || place instanceof Error) return place;
      return this.#readingOf(located, task, surveys.get(place.path) as Survey);
    });
  }

  async #readingOf(located: Located, { id }: TaskRecord, { info, statuses, fork }: Survey): Promise<Reading> {
    const { path, head, ahead, branch, base, stamp, error } = info;
    if (error || !head || !fork) return new Error(error ?? 'It has no commit checked out.');
    const last = this.lastReadings.get(id);
    const { measured, isPartial } =
      last?.stamp === stamp && last.measured.from === fork && !last.isPartial
        ? last
        : await measureFiles(checkoutAt(path, located.checkout.git.env), { from: fork, head }, statuses);
    if (this.records.get(id) && (measured !== last?.measured || differs(last, info)))
      this.lastReadings.putOrRetry(id, { stamp, branch, base, measured, isPartial });
    const chosen = this.checkouts.get(path).base;
    const files = statuses.slice(0, SHOWN_FILES).map((status) => asText(status.path));
    return {
      ...measured,
      head,
      agreed: head,
      commits: ahead,
      uncommitted: statuses.length > 0 ? { count: statuses.length, files, ref: null } : null,
      ignoredFolders: [],
      files: path,
      branch: branch ?? undefined,
      // A survey falls back on another base when the chosen one has gone. A task must not.
      base: chosen && (!branch || chosen.of === branch) ? chosen.name : (base ?? undefined),
    };
  }

  /** Where `git worktree move` has put it, if it has. What is known of the checkout goes along. */
  #followMove({ files, branch, attended }: TaskRecord, [, ...linked]: Worktree[]): Worktree | undefined {
    const { checkouts } = this;
    const record = checkouts.get(files);
    const moved = linked.find((worktree) => branchIn(worktree) === branch && !worktree.removed);
    if (!moved || !(attended || record.base) || this.records.withWorktree(moved.path)) return undefined;
    checkouts.update(moved.path, record);
    checkouts.forget(files);
    return moved;
  }
}

const differs = (last: LastReading | undefined, { stamp, branch, base }: CheckoutInfo): boolean =>
  stamp !== last?.stamp || branch !== last.branch || base !== last.base;

async function measureFiles(
  checkout: Checkout,
  { from, head }: { from: string; head: string },
  statuses: Status[],
): Promise<Pick<LastReading, 'measured' | 'isPartial'>> {
  if (statuses.length === 0) return { measured: await measure(checkout.git, { from, head, files: head }) };
  return withTemporaryFolder(async (objects) => {
    const own = await withOwnObjects(checkout, objects);
    // Files with conflicts cannot be put in a tree.
    const files = await snapshot(own, head, statuses).catch(() => null);
    return { measured: await measure(own.git, { from, head, files: files ?? head }), isPartial: files === null };
  });
}

/** A checkout that has left its task's branch for none still stands for that branch's commits. */
async function withBranchKept(git: Git, worktree: Worktree, { branch }: TaskRecord): Promise<Worktree> {
  const { head } = worktree;
  const tip = head && branchIn(worktree) === null && (await git.commit(`refs/heads/${branch}`));
  return tip && !(await git.isAncestor(tip, head)) ? { ...worktree, head: tip } : worktree;
}
