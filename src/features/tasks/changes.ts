import { resolveBase } from '../../git/base.ts';
import type { Comparison } from '../../git/changes.ts';
import { commitsIn, unmergedOf } from '../../git/unmerged.ts';
import type { Scope } from '../../protocol/checkout.ts';
import type { Repositories } from '../checkouts/repositories.ts';
import type { ReviewedTasks } from '../review/review.ts';
import { hasWorktree, reviewKeyOf } from './record.ts';
import type { TaskRecords } from './records.ts';

const LISTED_COMMITS = 100;

/** A task's changes, as the project's repository has them. */
export class TaskChanges implements ReviewedTasks {
  constructor(
    private readonly records: TaskRecords,
    private readonly repositories: Repositories,
  ) {}

  worktreeOf(reference: string): string | undefined {
    const task = this.records.find(reference);
    return hasWorktree(task) ? task.files : undefined;
  }

  keyOf(reference: string): string {
    return reviewKeyOf(this.records.find(reference));
  }

  /** Its commits against the base, or what it had not committed when it was last saved. */
  async comparison(reference: string, scope: Scope): Promise<Comparison> {
    const { branch, base: name, uncommitted, own } = this.records.find(reference);
    const checkout = await this.repositories.repository(own.main);
    const { git } = checkout;
    const to = (await git.commit(`refs/heads/${branch}`)) ?? own.saved;
    if (scope !== 'base' && scope !== 'since') {
      const copy = scope !== 'staged' && uncommitted?.ref;
      return copy ? { checkout, scope, against: `${copy}^`, to: copy } : { checkout, scope, against: to, to };
    }
    const base = await resolveBase(git, name);
    const from = base && (await unmergedOf(checkout, base, to)).from;
    // Once it has been merged, the base has all of it.
    return { checkout, scope, to, against: from && from !== to ? from : (own.fork ?? own.start) };
  }

  async commits(reference: string): Promise<{ commit: string; subject: string }[]> {
    const { checkout, against, to } = await this.comparison(reference, 'base');
    const commits = await commitsIn(checkout.git, [`${against}..${to}`], LISTED_COMMITS);
    return commits.map(({ id, subject }) => ({ commit: id.slice(0, 7), subject }));
  }
}
