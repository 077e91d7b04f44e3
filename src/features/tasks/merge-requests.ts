import { randomUUID } from 'node:crypto';
import { KeyedLock } from '../../platform/concurrency.ts';
import type { Environment } from '../../platform/programs.ts';
import type { MergeRequest } from '../../protocol/contract/merges.ts';
import { messageOf } from '../../protocol/errors.ts';
import type { MergePlan } from '../../protocol/merge.ts';
import { subjectOf } from '../../protocol/task.ts';
import type { CheckoutRecords } from '../checkouts/records.ts';
import type { Repositories } from '../checkouts/repositories.ts';
import type { Merge } from '../merging/merges.ts';
import { failureOf, type Merges } from '../merging/merges.ts';
import { assertHead, planOf, refusal, targetOf } from '../merging/plan.ts';
import type { MergeQueue } from '../merging/queue.ts';
import type { Scratches } from '../merging/scratch.ts';
import { commit } from '../review/sharing.ts';
import type { Clones } from './clones.ts';
import type { Lives } from './lives.ts';
import type { MergeSources } from './merge-sources.ts';
import type { TaskRecord } from './record.ts';
import { hasWorktree, leftUncommitted } from './record.ts';
import type { TaskRecords } from './records.ts';
import { mergedInto, type TaskRefresher } from './refresher.ts';

type Work = MergeRequest['work'][number];
type Orders = Omit<MergeRequest, 'work' | 'key' | 'waits'> & Pick<Merge, 'askedBy'>;

/** Puts tasks and checkouts in the merge queue. A task is saved first, so no commit goes unnoticed. */
export class MergeRequests {
  readonly #adding = new KeyedLock();
  #isStarted = false;

  constructor(
    private readonly records: TaskRecords,
    private readonly lives: Lives,
    private readonly refresher: TaskRefresher,
    private readonly sources: MergeSources,
    private readonly merges: Merges,
    private readonly queue: MergeQueue,
    private readonly scratches: Scratches,
    private readonly repositories: Repositories,
    private readonly checkouts: CheckoutRecords,
    private readonly clones: Clones,
  ) {
    records.on('changed', (id) => this.#mergeIfDue(id));
  }

  /** Settles the tasks that an earlier server had marked as being merged, and that have no place in the queue. */
  async recover(): Promise<void> {
    const { records, lives, repositories } = this;
    const queued = new Set(this.merges.all.flatMap(({ task, isOver }) => (isOver ? [] : task)));
    for (const task of records.all.filter(({ id, own }) => own.mergingInto !== null && !queued.has(id))) {
      const merged = await repositories
        .repository(task.own.main)
        .then((checkout) => mergedInto(checkout, task, task.own.mergingInto))
        .catch(() => null);
      await lives.locked(task.id, () =>
        lives.apply(task.id, merged ? { type: 'merged', merged } : { type: 'merge-lost' }),
      );
    }
    this.#isStarted = true;
    for (const { id } of records.all) this.#mergeIfDue(id);
  }

  async plan({ id, project }: TaskRecord, into: string | undefined): Promise<MergePlan> {
    const source = await this.sources.of({ task: id, checkout: project }, undefined);
    return planOf(await this.repositories.checkout(source.place), source, into);
  }

  /** Gives their ids. They are queued together, so that they can share a check. One that is refused has ended at once. */
  add({ work, key = randomUUID(), waits, ...options }: MergeRequest): Promise<string[]> {
    const orders: Orders = { ...options, askedBy: waits ? 'waiter' : 'caller' };
    return this.#adding.hold('merges', () => this.#addAll(work, key, orders));
  }

  /** The ids of the merges of a checkout or a task that have not ended. */
  underWay(key: string): string[] {
    return this.merges.all.filter((merge) => merge.key === key && !merge.ending).map(({ id }) => id);
  }

  async #addAll(work: Work[], key: string, orders: Orders): Promise<string[]> {
    const { merges, queue } = this;
    const places = work.map((one, index) => ({ id: `${key}-${index}`, one }));
    const added: Merge[] = [];
    for (const { id, one } of places) if (!merges.get(id)) added.push(await this.#admit(id, one, orders));
    for (const merge of added) merges.add(merge, orders.env);
    for (const { common, isOver } of added) if (!isOver) queue.run(common);
    return places.map(({ id }) => id);
  }

  #mergeIfDue(id: string): void {
    const due = () => {
      const task = this.records.get(id);
      return this.#isStarted && task?.own.wantsMerge && !task.own.mergingInto ? task : undefined;
    };
    const add = async () => {
      const task = due();
      const orders: Orders = { method: 'merge', remove: false, askedBy: 'task' };
      if (task) await this.#addAll([{ checkout: task.project, task: id, commitsChanges: false }], randomUUID(), orders);
    };
    if (due()) this.#adding.hold('merges', add).catch(console.error);
  }

  async #admit(id: string, work: Work, orders: Orders): Promise<Merge> {
    const { records, repositories, lives } = this;
    const { method, message, check, handOver, remove: removes, askedBy, env } = orders;
    const { checkout: path } = work;
    let merge: Merge = {
      id,
      name: path,
      subject: { checkout: path },
      key: path,
      task: null,
      common: path,
      into: '',
      commit: '',
      method,
      message,
      check,
      handOver,
      removes,
      askedBy,
    };
    let marked: TaskRecord | undefined;
    try {
      const checkout = await repositories.checkout({ checkout: path, env });
      const task = work.task ? records.find(work.task) : records.withWorktree(checkout.path);
      if (askedBy === 'task') marked = task;
      const lastSeen = task && (await this.#mark(task, orders));
      marked = task;
      const source = await this.sources.of({ task: task?.id ?? null, checkout: path }, env);
      const subject = !task
        ? { checkout: path }
        : hasWorktree(task)
          ? subjectOf(task)
          : { checkout: task.project, task: task.id };
      merge = { ...merge, subject, key: source.key, task: task?.id ?? null, name: task?.title ?? source.name };
      if (this.underWay(source.key).length > 0) throw refusal('It is in the merge queue already.');
      await this.#stopFailedChecks(source.key);

      const own = await repositories.checkout(source.place);
      const expected =
        (work.commit ?? orders.commit)?.toLowerCase() ?? this.checkouts.get(source.key).shown ?? lastSeen;
      await assertHead(this.checkouts, own.git, source, expected);
      if (task && work.commitsChanges) await this.#commitChanges(task, env);
      const head = await assertHead(this.checkouts, own.git, source, work.commitsChanges ? undefined : expected);
      return { ...merge, common: own.common, commit: head, into: await targetOf(own.git, source, orders.into) };
    } catch (error) {
      const cause = askedBy === 'task' ? ({ outcome: 'refused', message: messageOf(error) } as const) : undefined;
      if (marked && records.get(marked.id))
        lives.store(marked.id, { type: 'not-merged', cause, alerts: cause !== undefined });
      return { ...merge, ending: failureOf(error), isOver: true };
    }
  }

  /** Gives the head that is meant, if no review says which. */
  async #mark(task: TaskRecord, { into }: Orders): Promise<string | undefined> {
    const { lives, refresher, sources } = this;
    const { id, attended, checkout, status } = task;
    // Its merge may have been reset away.
    if (status === 'done' && !attended) await refresher.refresh([task]);
    return lives.locked(id, async () => {
      const tip = checkout === 'clone' ? await sources.tipOf(task) : null;
      await lives.apply(id, { type: 'merging', into: into ?? task.base });
      // The user commits in an attended task themselves.
      return attended ? undefined : (tip ?? task.head);
    });
  }

  async #commitChanges({ id }: TaskRecord, env: Environment | undefined): Promise<void> {
    const { records, lives, repositories, clones } = this;
    await lives.locked(id, async () => {
      const task = records.find(id);
      if (!leftUncommitted(task)) return;
      if (task.checkout === 'clone') await clones.commit(task, task.title, task.byproducts);
      else {
        const checkout = await repositories.checkout({ checkout: task.files, env });
        await commit({ checkout, scope: 'unstaged', against: '' }, task.title, true, task.byproducts);
      }
      await lives.save(id);
    });
  }

  async #stopFailedChecks(key: string): Promise<void> {
    for (const { ending } of this.merges.all.filter((merge) => merge.key === key))
      if (ending && 'result' in ending && ending.result.outcome === 'check-failed')
        await this.scratches.stopPane(ending.result.pane);
  }
}

/** Why `task merge --ready` leaves a task that is in review, or null. */
export function whyNotReady(task: TaskRecord, hasCheck: boolean): string | null {
  const { check, alternatives, pullRequest, conflict } = task;
  if (task.merging) return 'it is in the merge queue already';
  if (alternatives.length > 0) return 'it has alternatives, and none has been picked';
  if (pullRequest?.state === 'open' || pullRequest?.state === 'draft') return 'it has an open pull request';
  if (conflict) return `it conflicts with ${conflict.into}`;
  if (check.state === 'passed' || (!hasCheck && check.state !== 'failed')) return null;
  const why = {
    none: 'it has not been checked',
    running: 'its check is running',
    failed: 'its check failed',
    stale: 'it has changed since its check',
  };
  return why[check.state];
}
