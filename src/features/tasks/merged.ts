// Whether tasks are merged is git's to say: a forge may have squashed one, and the user may have reset a merge away.

import { type Base, resolveBase } from '../../git/base.ts';
import type { Checkout } from '../../git/checkout.ts';
import { unmergedOf } from '../../git/unmerged.ts';
import { KeyedLock, mapFewAtOnce } from '../../platform/concurrency.ts';
import type { Task } from '../../protocol/task.ts';
import type { Repositories } from '../checkouts/repositories.ts';
import type { Lives } from './lives.ts';
import type { TaskRecord, TaskRecords } from './record.ts';

const branchToAsk = ({ merged, base }: TaskRecord) => merged?.into ?? base;

async function compare(checkout: Checkout, base: Base, head: string): Promise<Pick<Task, 'merged' | 'commits'>> {
  const { count } = await unmergedOf(checkout, base, head);
  return { merged: count === 0 ? { into: base.name, commit: base.commit } : null, commits: count };
}

/** Null unless that branch has all of the task's commits, and it has some. */
export async function mergedInto(checkout: Checkout, task: TaskRecord, branch: string | null): Promise<Task['merged']> {
  const base = branch && task.commits > 0 && (await resolveBase(checkout.git, branch));
  return base ? (await compare(checkout, base, task.head)).merged : null;
}

/** Those of some commits that a base has. There may be thousands, so git is asked about all at once. */
async function presentIn({ git }: Checkout, base: Base, commits: string[]): Promise<Set<string>> {
  const existing = commits.length > 0 ? (await git.commits(commits)).filter((commit) => commit !== null) : [];
  if (existing.length === 0) return new Set();
  const input = `${[...existing, `^${base.commit}`].join('\n')}\n`;
  const lacking = new Set((await git.text(['rev-list', '--stdin'], { input })).split('\n'));
  return new Set(existing.filter((commit) => !lacking.has(commit)));
}

export class MergedTasks {
  readonly #asking = new KeyedLock();

  constructor(private readonly parts: { records: TaskRecords; lives: Lives; repositories: Repositories }) {}

  /** Brings those in review or done up to date. One whose repository or base has gone stays as it is. */
  async refresh(tasks: TaskRecord[]): Promise<void> {
    const byBase = new Map<string, TaskRecord[]>();
    for (const task of tasks) {
      if ((task.status !== 'review' && task.status !== 'done') || task.commits === 0) continue;
      const key = `${task.own.main}\0${branchToAsk(task)}`;
      if (!byBase.get(key)?.push(task)) byBase.set(key, [task]);
    }
    await mapFewAtOnce([...byBase], ([key, same]) => this.#asking.hold(key, () => this.#refresh(same)).catch(() => {}));
  }

  async #refresh(tasks: TaskRecord[]): Promise<void> {
    const { records, lives, repositories } = this.parts;
    const [first] = tasks as [TaskRecord];
    const checkout = await repositories.repository(first.own.main);
    const base = await resolveBase(checkout.git, branchToAsk(first));
    if (!base || base.kind === 'commit') return;
    const results = tasks.flatMap(({ merged }) => merged?.commit ?? []);
    const present = await presentIn(checkout, base, results);
    await mapFewAtOnce(tasks, async (task) => {
      const { id, head, merged, commits } = task;
      const stands = merged !== null && present.has(merged.commit);
      if (stands && task.status === 'done') return;
      const found = stands ? { merged, commits } : await compare(checkout, base, head);
      // A task that has moved on meanwhile was compared with a base from before that.
      if (records.get(id)?.statusSince === task.statusSince) lives.store(id, { type: 'compared', head, ...found });
    });
  }
}
