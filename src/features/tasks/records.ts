import { EventEmitter } from 'node:events';
import { basename, dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Table } from '../../platform/store.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import { allNamed, foldName, severalTasks } from '../../protocol/names.ts';
import { didYouMean } from '../../protocol/suggest.ts';
import type { TaskRecord } from './record.ts';
import { infoOf } from './record.ts';
import type { Version1 } from './upgrade.ts';
import { upgraded } from './upgrade.ts';

/** What is learned of a task that does not move it through its life. `life.ts` changes the rest. */
type Learned = Partial<
  Pick<TaskRecord, 'files' | 'enforced' | 'refused' | 'setup' | 'costUsd' | 'estimatedCostUsd'>
> & {
  own?: Partial<
    Pick<
      TaskRecord['own'],
      'conversation' | 'place' | 'endpoints' | 'unsent' | 'lacksSetUp' | 'jobs' | 'batch' | 'pushed'
    >
  >;
};

const takesPlace = ({ status, attended, own }: TaskRecord) => status === 'running' && !attended && !own.inGroup;

const keyIn = (main: string, name: string) => `${main}\0${name}`;

/** Every change is stored before anything acts on it. */
export class TaskRecords extends EventEmitter<{ changed: [id: string]; removing: [TaskRecord] }> {
  readonly #tasks = new Map<string, TaskRecord>();
  /** Ids, by repository and branch. The user may check out the branch of a task that has a clone, which makes two. */
  readonly #branches = new Map<string, Set<string>>();
  /** Ids, by the path of their linked worktrees. */
  readonly #worktrees = new Map<string, string>();
  /** Ids, by repository and batch. */
  readonly #batches = new Map<string, Set<string>>();
  readonly #inPlaces = new Set<string>();
  /** Oldest first, but an attended task, which waits for no place, goes to the front. */
  readonly #queue: string[] = [];

  constructor(
    private readonly table: Table<TaskRecord | Version1>,
    private readonly feed: Feed,
  ) {
    super();
    this.setMaxListeners(0);
    for (const task of table.all()) this.#hold({ ...upgraded(task), waiting: null });
  }

  get count(): number {
    return this.#tasks.size;
  }

  /** The queued tasks that may start now, if `limit` may run at once. */
  due(limit: number, mustWait: (task: TaskRecord) => boolean): string[] {
    const due: string[] = [];
    let places = limit - this.#inPlaces.size;
    for (const id of this.#queue) {
      const task = this.find(id);
      if (!task.attended && places <= 0) break;
      if (mustWait(task)) continue;
      due.push(id);
      if (!task.attended) places--;
    }
    return due;
  }

  get queued(): TaskRecord[] {
    return this.#queue.map((id) => this.find(id));
  }

  /** Those on a branch of the repository whose main checkout is `main`. */
  onBranch(main: string, branch: string): TaskRecord[] {
    return [...(this.#branches.get(keyIn(main, branch)) ?? [])].map((id) => this.find(id));
  }

  /** The task whose linked worktree is at exactly this path, or is to be. */
  withWorktree(path: string): TaskRecord | undefined {
    return this.get(this.#worktrees.get(path));
  }

  /** The task whose linked worktree holds a directory. */
  at(directory: string): TaskRecord | undefined {
    const parent = dirname(directory);
    return this.withWorktree(directory) ?? (parent === directory ? undefined : this.at(parent));
  }

  /** Oldest first. */
  get all(): TaskRecord[] {
    return [...this.#tasks.values()];
  }

  get(id: string | null | undefined): TaskRecord | undefined {
    return id ? this.#tasks.get(id) : undefined;
  }

  /** Those with that id, title or branch. */
  named(reference: string): TaskRecord[] {
    const byId = this.get(foldName(reference));
    return byId
      ? [byId]
      : allNamed(reference, this.all, ({ title, branch, project }) => [[title, branch], basename(project)]);
  }

  find(reference: string): TaskRecord {
    const byId = this.get(reference);
    const [task, ...others] = byId ? [byId] : this.named(reference);
    if (task && others.length === 0) return task;
    if (task)
      throw severalTasks(
        reference,
        [task, ...others].map(({ id, project, branch }) => `${id} (${basename(project)}/${branch})`),
      );
    const advice = didYouMean(
      reference,
      this.all.flatMap(({ id, title, branch }) => [id, title, branch]),
    );
    throw new PaddockError(
      'not-found',
      `There is no task "${reference}".${advice || ' `paddock task ls` lists them.'}`,
    );
  }

  /** Gives the task once that holds of it. */
  until(id: string, holds: (task: TaskRecord) => boolean, signal: AbortSignal): Promise<TaskRecord> {
    return new Promise((resolve, reject) => {
      const look = () => {
        const task = this.get(id);
        if (task && !holds(task) && !signal.aborted) return;
        this.off('changed', look);
        signal.removeEventListener('abort', look);
        if (task && holds(task)) resolve(task);
        else reject(task ? signal.reason : new PaddockError('refused', 'That task was removed.'));
      };
      this.on('changed', look);
      signal.addEventListener('abort', look);
      look();
    });
  }

  put(task: TaskRecord): TaskRecord {
    if (isDeepStrictEqual(task, this.#tasks.get(task.id))) return task;
    this.table.put(task.id, task);
    return this.#hold(task);
  }

  note(id: string, { own, ...fields }: Learned): TaskRecord {
    const before = this.find(id);
    return this.put({ ...before, ...fields, own: { ...before.own, ...own } });
  }

  /** It holds only for this server, so it is not stored. */
  noteWaiting(id: string, waiting: string | null): void {
    const task = this.get(id);
    if (task && (task.waiting ?? null) !== waiting) this.#hold({ ...task, waiting });
  }

  remove(id: string): void {
    const task = this.find(id);
    this.emit('removing', task);
    this.table.put(id, null);
    this.#index(task, undefined);
    this.#tasks.delete(id);
    this.feed.publish('tasks', id, null);
    this.emit('changed', id);
    for (const other of task.alternatives) this.#hold(this.find(other));
  }

  #hold(given: TaskRecord): TaskRecord {
    const { id, own } = given;
    const before = this.#tasks.get(id);
    this.#index(before, given);
    const batch = own.batch === null ? [] : (this.#batches.get(keyIn(own.main, own.batch)) ?? []);
    const task = { ...given, alternatives: [...batch].filter((other) => other !== id).sort() };
    this.#tasks.set(id, task);
    this.feed.publish('tasks', id, infoOf(task));
    this.emit('changed', id);
    if (before?.own.batch !== own.batch)
      for (const other of [...(before?.alternatives ?? []), ...task.alternatives]) this.#hold(this.find(other));
    return task;
  }

  #index(before: TaskRecord | undefined, task: TaskRecord | undefined): void {
    const staysQueued = before?.status === 'queued' && task?.status === 'queued';
    if (before) {
      const { id, own, branch, files, status } = before;
      this.#branches.get(keyIn(own.main, branch))?.delete(id);
      if (own.batch !== null) this.#batches.get(keyIn(own.main, own.batch))?.delete(id);
      this.#worktrees.delete(files);
      this.#inPlaces.delete(id);
      if (status === 'queued' && !staysQueued) this.#queue.splice(this.#queue.indexOf(id), 1);
    }
    if (!task) return;
    const { id, own, branch, files, status, createdAt } = task;
    const addTo = (index: Map<string, Set<string>>, key: string) =>
      index.set(key, (index.get(key) ?? new Set()).add(id));
    addTo(this.#branches, keyIn(own.main, branch));
    if (own.batch !== null) addTo(this.#batches, keyIn(own.main, own.batch));
    if (task.checkout === 'worktree') this.#worktrees.set(files, id);
    if (takesPlace(task)) this.#inPlaces.add(id);
    if (status !== 'queued' || staysQueued) return;
    const comesFirst = (other: TaskRecord) => other.attended || (!task.attended && other.createdAt <= createdAt);
    this.#queue.splice(this.#queue.findLastIndex((other) => comesFirst(this.find(other))) + 1, 0, id);
  }
}
