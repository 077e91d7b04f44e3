// How tasks stand is git's to say. The user may have committed in a worktree or deleted it, a forge may have squashed a
// branch, and a merge may have been reset away.

import { type Base, resolveBase } from '../../git/base.ts';
import type { Checkout } from '../../git/checkout.ts';
import { prepareUnmerged, unmergedOf } from '../../git/unmerged.ts';
import { KeyedLock, mapFewAtOnce } from '../../platform/concurrency.ts';
import type { Feed } from '../../protocol/feed.ts';
import type { Task } from '../../protocol/task.ts';
import type { Repositories } from '../checkouts/repositories.ts';
import type { Lives } from './lives.ts';
import type { TaskRecord } from './record.ts';
import type { TaskRecords } from './records.ts';
import type { WorktreeReader } from './worktree-reader.ts';
import { UNREADABLE } from './worktree-reader.ts';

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

function groupedBy(tasks: TaskRecord[], keyOf: (task: TaskRecord) => string): [string, TaskRecord[]][] {
  const groups = new Map<string, TaskRecord[]>();
  for (const task of tasks) if (!groups.get(keyOf(task))?.push(task)) groups.set(keyOf(task), [task]);
  return [...groups];
}

export class TaskRefresher {
  readonly #asking = new KeyedLock();

  constructor(
    private readonly records: TaskRecords,
    private readonly lives: Lives,
    private readonly repositories: Repositories,
    private readonly worktrees: WorktreeReader,
    feed: Feed,
  ) {
    feed.subscribe(({ collection, value }) => {
      if (collection !== 'repositories' || !value) return;
      const stirred = value.checkouts.flatMap((checkout) => {
        const task = records.withWorktree(checkout.path);
        return task && worktrees.isBehind(task, checkout) ? task : [];
      });
      void this.refresh(stirred);
    });
  }

  /** One whose repository or base has gone stays as it is. */
  async refresh(tasks: TaskRecord[]): Promise<void> {
    const inWorktrees = tasks.filter(({ checkout, status }) => checkout === 'worktree' && status !== 'queued');
    await this.#inGroups(
      groupedBy(inWorktrees, ({ own }) => own.main),
      (same, main) => this.#reread(main, same),
    );
    const mergeable = tasks
      .flatMap(({ id }) => this.records.get(id) ?? [])
      .filter(
        ({ status, commits }) => (status === 'review' || status === 'done' || status === 'failed') && commits > 0,
      );
    await this.#inGroups(
      groupedBy(mergeable, (task) => `${task.own.main}\0${branchToAsk(task)}`),
      (same) => this.#compare(same),
    );
  }

  async #inGroups(
    groups: [string, TaskRecord[]][],
    ask: (tasks: TaskRecord[], key: string) => Promise<void>,
  ): Promise<void> {
    await mapFewAtOnce(groups, ([key, same]) => this.#asking.hold(key, () => ask(same, key)).catch(() => {}));
  }

  async #reread(main: string, asked: TaskRecord[]): Promise<void> {
    const { records, lives } = this;
    const tasks = asked.flatMap(({ id }) => records.get(id) ?? []);
    const readings = await this.worktrees.readAll(main, tasks);
    for (const [index, task] of tasks.entries()) {
      const [{ id, attended, own }, reading] = [task, readings[index]];
      // A task that has moved on meanwhile was read before that, and is read again at the end of its step.
      if (records.get(id) !== task || own.step || own.mergingInto) continue;
      if (reading instanceof Error)
        lives.store(id, { type: 'save-failed', error: `${UNREADABLE} ${reading.message}`, leftCommits: false });
      else if (reading) lives.store(id, { type: 'saved', saved: reading });
      // The user has removed the worktree with git. Its branch is all that is left of it, and that is not Paddock's.
      else if (attended) records.remove(id);
    }
  }

  async #compare(tasks: TaskRecord[]): Promise<void> {
    const { records, lives, repositories } = this;
    const [first] = tasks as [TaskRecord];
    const checkout = await repositories.repository(first.own.main);
    const base = await resolveBase(checkout.git, branchToAsk(first));
    if (!base || base.kind === 'commit') return;
    const results = tasks.flatMap(({ merged }) => merged?.commit ?? []);
    const present = await presentIn(checkout, base, results);
    const heads = tasks.flatMap(({ head, merged }) => (merged && present.has(merged.commit) ? [] : head));
    await prepareUnmerged(checkout, base, heads);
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
