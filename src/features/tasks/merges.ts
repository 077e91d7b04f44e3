import { dirname } from 'node:path';
import { resolveBase } from '../../git/base.ts';
import type { Git } from '../../git/git.ts';
import { crashPoint } from '../../platform/crash-point.ts';
import type { Environment } from '../../platform/programs.ts';
import type { MergeOptions } from '../../protocol/contract/checkouts.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { MergePlan, MergeResult } from '../../protocol/merge.ts';
import { listed, sentences } from '../../protocol/text.ts';
import type { CheckoutRecords } from '../checkouts/records.ts';
import type { Repositories } from '../checkouts/repositories.ts';
import type { Merger } from '../merging/merger.ts';
import { planOf, refusal, subjectsIn } from '../merging/plan.ts';
import type { Check, Source } from '../merging/source.ts';
import { checkoutSource } from '../merging/source.ts';
import type { CloneRunner } from './clone-runner.ts';
import type { Clones } from './clones.ts';
import { describeOtherCommits } from './kept-refs.ts';
import type { Lives } from './lives.ts';
import type { TaskRecord, TaskRecords } from './record.ts';
import { existingCwdOf, hasWorktree, reviewKeyOf } from './record.ts';
import { mergedInto } from './refresher.ts';

/** Merges tasks. A task is saved before that, after a check, and once its agent has been stopped, so no commit goes unnoticed. */
export class TaskMerges {
  constructor(
    private readonly records: TaskRecords,
    private readonly lives: Lives,
    private readonly merger: Merger,
    private readonly repositories: Repositories,
    private readonly checkouts: CheckoutRecords,
    private readonly clones: Clones,
    private readonly runner: CloneRunner,
  ) {}

  /** Finds out how these merges of an earlier server ended. */
  async recover(tasks: TaskRecord[]): Promise<void> {
    const { repositories, lives } = this;
    for (const task of tasks) {
      const merged = await repositories
        .repository(task.own.main)
        .then((checkout) => mergedInto(checkout, task, task.own.mergingInto))
        .catch(() => null);
      await lives.locked(task.id, () =>
        lives.apply(task.id, merged ? { type: 'merged', merged } : { type: 'not-merged' }),
      );
    }
  }

  async plan(task: TaskRecord, into: string | undefined): Promise<MergePlan> {
    const source = await this.#sourceOf(task, undefined);
    return planOf(await this.repositories.checkout(source.place), source, into);
  }

  async merge(task: TaskRecord, options: MergeOptions, cancelled: AbortSignal): Promise<MergeResult> {
    const { lives, merger, records } = this;
    const { id, attended } = task;
    const lastSeen = await lives.locked(id, async () => {
      const tip = task.checkout === 'clone' ? await this.#tipOf(task) : null;
      await lives.apply(id, { type: 'merging', into: options.into ?? task.base });
      // The user commits in an attended task themselves, so there only a review says which commit is meant.
      return attended ? undefined : (tip ?? task.head);
    });
    try {
      const source = await this.#sourceOf(task, options.env);
      const commit = await merger.expect(source, options.commit, lastSeen);
      const result = await merger.merge(source, { ...options, commit }, cancelled);
      if (result.outcome !== 'landed' && result.outcome !== 'nothing') return result;
      const { uncommitted, commits } = records.find(id);
      if (result.outcome === 'nothing' && attended && commits === 0) return result;
      if (result.outcome === 'nothing' && !attended && uncommitted)
        throw new PaddockError(
          'refused',
          `It has no commits to merge, only uncommitted changes: ${listed(uncommitted.files)}. Send it back to commit them, or take over.`,
        );
      crashPoint('task: branch moved');
      const { into } = result;
      const git = await this.clones.git(task);
      const tip = result.outcome === 'landed' ? result.commit : commits > 0 && (await resolveBase(git, into))?.commit;
      const after = await lives.locked(id, () =>
        lives.apply(id, { type: 'merged', merged: tip ? { into, commit: tip } : null }),
      );
      return attended
        ? result
        : { ...result, notice: sentences(result.notice, ...(await whatStays(git, after, commit))) };
    } finally {
      if (records.get(id)?.own.mergingInto) lives.store(id, { type: 'not-merged' });
    }
  }

  async #tipOf(task: TaskRecord): Promise<string | null> {
    return (await this.clones.git(task)).commit(`refs/heads/${task.branch}`);
  }

  async #sourceOf(task: TaskRecord, env: Environment | undefined): Promise<Source> {
    const { id, attended, title } = task;
    const source = hasWorktree(task) ? await this.#worktreeSourceOf(task, env) : this.#branchSourceOf(task, env);
    if (attended) return source;
    return {
      ...source,
      title,
      head: () => {
        const { status, own } = this.records.find(id);
        if (own.mergingInto && status === 'running') throw refusal('Its agent is at work again.');
        if (own.mergingInto && own.saveError) throw refusal(own.saveError);
        return source.head();
      },
    };
  }

  async #worktreeSourceOf(task: TaskRecord, env: Environment | undefined): Promise<Source> {
    const source = await checkoutSource(this.repositories, this.checkouts, { checkout: existingCwdOf(task), env });
    const tip = source.branch === null && (await this.#tipOf(task));
    if (tip && !(await (await this.clones.git(task)).isAncestor(tip, await source.head())))
      throw refusal(`Its checkout is on no branch, and lacks commits of ${task.branch}. Switch it back to that.`);
    return source;
  }

  #branchSourceOf(task: TaskRecord, env: Environment | undefined): Source {
    const { records, lives } = this;
    const { id, branch, title, project } = task;
    const startCheck = (check: Check) => this.runner.startCheck(records.find(id), check);
    return {
      place: { checkout: project, env },
      key: reviewKeyOf(task),
      branch,
      name: branch,
      title,
      base: async () => task.base,
      leftOut: async () => null,
      save: async () => void (await lives.locked(id, () => lives.save(id))),
      head: async () => {
        const tip = await this.#tipOf(task);
        if (!tip) throw refusal(`The branch ${branch} is gone.`);
        return tip;
      },
      ...(task.checkout === 'clone' && { sandbox: { root: dirname(task.files), startCheck } }),
    };
  }
}

/** What a merge of that commit has left behind. A worktree's uncommitted changes have been named by the merge itself. */
async function whatStays(git: Git, task: TaskRecord, merged: string): Promise<(string | null)[]> {
  const { status, head, checkout, uncommitted, own } = task;
  const others = checkout === 'clone' ? await describeOtherCommits(git, task) : null;
  if (status === 'running') return ['Its agent is at work again, so the task goes on.', others];
  if (own.saveError) return [`It may have later commits. ${own.saveError}`, others];
  if (head !== merged) {
    const later = await subjectsIn(git, [head, `^${merged}`]);
    return [`It has since gained ${later || 'another head'}, which was not merged, so it is in review again.`, others];
  }
  const loose = checkout === 'clone' ? uncommitted : null;
  return [loose && `Uncommitted changes were not merged: ${listed(loose.files)}. They stay in its files.`, others];
}
