import { dirname } from 'node:path';
import type { Environment } from '../../platform/programs.ts';
import type { CheckoutRecords } from '../checkouts/records.ts';
import type { Repositories } from '../checkouts/repositories.ts';
import { refusal } from '../merging/plan.ts';
import type { Check, Source } from '../merging/source.ts';
import { checkoutSource } from '../merging/source.ts';
import type { CloneRunner } from './clone-runner.ts';
import type { Clones } from './clones.ts';
import type { Lives } from './lives.ts';
import type { TaskRecord } from './record.ts';
import { existingCwdOf, hasWorktree, reviewKeyOf } from './record.ts';
import type { TaskRecords } from './records.ts';

/** Says whose commits a merge takes: a task's, wherever it ran, or those of a checkout that has no task. */
export class MergeSources {
  constructor(
    private readonly records: TaskRecords,
    private readonly lives: Lives,
    private readonly repositories: Repositories,
    private readonly checkouts: CheckoutRecords,
    private readonly clones: Clones,
    private readonly runner: CloneRunner,
  ) {}

  of(work: { task: string | null; checkout: string }, env: Environment | undefined): Promise<Source> {
    if (work.task) return this.#sourceOf(this.records.find(work.task), env);
    return checkoutSource(this.repositories, this.checkouts, { checkout: work.checkout, env });
  }

  async tipOf(task: TaskRecord): Promise<string | null> {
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
    const tip = source.branch === null && (await this.tipOf(task));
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
        const tip = await this.tipOf(task);
        if (!tip) throw refusal(`The branch ${branch} is gone.`);
        return tip;
      },
      ...(task.checkout === 'clone' && { sandbox: { root: dirname(task.files), startCheck } }),
    };
  }
}
