import { existsSync } from 'node:fs';
import { branchIn } from '../../git/base.ts';
import type { Checkout } from '../../git/checkout.ts';
import { checkoutAt, statusOf } from '../../git/checkout.ts';
import type { Git } from '../../git/git.ts';
import { withTemporaryFolder } from '../../git/git.ts';
import { snapshot, withOwnObjects } from '../../git/snapshot.ts';
import type { Worktree } from '../../git/worktrees.ts';
import { mapFewAtOnce } from '../../platform/concurrency.ts';
import type { CheckoutInfo } from '../../protocol/checkout.ts';
import type { CheckoutRecords } from '../checkouts/records.ts';
import type { Repositories } from '../checkouts/repositories.ts';
import type { Survey } from '../checkouts/survey.ts';
import { surveyor } from '../checkouts/survey.ts';
import type { Saved } from './events.ts';
import { SHOWN_FILES } from './events.ts';
import { measure } from './measure.ts';
import type { TaskRecord } from './record.ts';
import type { TaskRecords } from './records.ts';

export const UNREADABLE = 'Its checkout could not be read.';

/** What a worktree holds, or why that cannot be told. `null` is for one that is not there, and that git does not know. */
export type Reading = Saved | Error | null;

/** Finds out how tasks in linked worktrees stand. Their commits are on their branches already, so nothing is fetched. */
export class WorktreeReader {
  /** By task. What has not changed since is not worked out again. */
  readonly #last = new Map<string, { survey: Survey; measured: Pick<Saved, 'from' | 'diff' | 'fingerprint'> }>();

  constructor(
    private readonly repositories: Repositories,
    private readonly checkouts: CheckoutRecords,
    private readonly records: TaskRecords,
    private readonly scratch: string,
  ) {}

  /** Whether a checkout has changed since it was last read for its task. */
  isBehind({ id }: TaskRecord, { stamp, branch, base }: CheckoutInfo): boolean {
    const info = this.#last.get(id)?.survey.info;
    return stamp !== info?.stamp || branch !== info.branch || base !== info.base;
  }

  async read(task: TaskRecord): Promise<Saved | null> {
    const [reading = null] = await this.readAll(task.own.main, [task]);
    if (reading instanceof Error) throw reading;
    return reading;
  }

  /** For tasks of the repository whose main checkout is `main`. */
  async readAll(main: string, tasks: TaskRecord[]): Promise<Reading[]> {
    const located = await this.repositories.locateMain(main);
    const survey = surveyor(located, this.checkouts, this.scratch);
    const byPath = new Map(located.all.map((worktree) => [worktree.path, worktree]));
    return mapFewAtOnce(tasks, async (task) => {
      const { id, files, attended } = task;
      const isThere = existsSync(files);
      const worktree = byPath.get(files) ?? (isThere ? undefined : this.#followMove(task, located.all));
      if (!worktree) return isThere ? new Error(`Git does not list ${files} as a checkout.`) : null;
      // A queued task's folder is made again from its branch.
      if (worktree.removed && !isThere && !attended) return null;
      const kept = await withBranchKept(located.checkout.git, worktree, task);
      const last = this.#last.get(id);
      const found = await survey(kept, last?.survey, { brief: true });
      const { info, changed, fork } = found;
      const { path, head, ahead, branch, base, error } = info;
      if (error || !head) return new Error(error ?? 'It has no commit checked out.');
      const isSame = last?.survey.info.stamp === info.stamp && last.survey.fork === fork;
      const measured = isSame
        ? last.measured
        : await this.#measure(checkoutAt(path, located.checkout.git.env), head, found);
      this.#last.set(id, { survey: found, measured });
      const chosen = this.checkouts.get(path).base;
      return {
        ...measured,
        head,
        agreed: head,
        commits: ahead,
        uncommitted:
          changed.length > 0 ? { count: changed.length, files: changed.slice(0, SHOWN_FILES), ref: null } : null,
        ignoredFolders: [],
        files: path,
        branch: branch ?? undefined,
        // A survey falls back on another base when the chosen one has gone. A task must not.
        base: chosen && (!branch || chosen.of === branch) ? chosen.name : (base ?? undefined),
      };
    });
  }

  async #measure(checkout: Checkout, head: string, { changed, fork = head }: Survey) {
    if (changed.length === 0) return measure(checkout.git, { from: fork, head, files: head });
    return withTemporaryFolder(async (objects) => {
      const own = await withOwnObjects(checkout, objects);
      // Files with conflicts cannot be put in a tree.
      const files = await snapshot(own, head, await statusOf(checkout)).catch(() => head);
      return measure(own.git, { from: fork, head, files });
    });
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

/** A checkout that has left its task's branch for none still stands for that branch's commits. */
async function withBranchKept(git: Git, worktree: Worktree, { branch }: TaskRecord): Promise<Worktree> {
  const { head } = worktree;
  const tip = head && branchIn(worktree) === null && (await git.commit(`refs/heads/${branch}`));
  return tip && !(await git.isAncestor(tip, head)) ? { ...worktree, head: tip } : worktree;
}
