import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Table } from '../../platform/store.ts';
import { reviewKey } from '../../protocol/checkout.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import { allNamed, foldName, severalTasks } from '../../protocol/names.ts';
import { didYouMean } from '../../protocol/suggest.ts';
import type { Task, TaskStatus } from '../../protocol/task.ts';
import { completed } from './life.ts';
import { upgraded, type Version1 } from './upgrade.ts';

const SHOWN_PROMPT = 2000;

export interface TaskRecord extends Task {
  own: {
    /** The project's main checkout, and where the project is inside that. */
    main: string;
    inside: string;
    flags: string[];
    model: string | undefined;
    /** The commit that it started from, and the last one that its clone and its branch agreed on. */
    start: string;
    saved: string;
    conversation: string | null;
    /** For a remote kind: where its workspace is, whatever the settings have come to say. */
    place?: unknown;
    /** The hosts of its agent's model provider. */
    endpoints: string[];
    /** What its agent is yet to be told. */
    next: string | null;
    /** What is yet to be queued for its pane. */
    unsent: string | null;
    /** Panes of earlier runs, which are stopped before the next one starts. */
    earlier: string[];
    /** The number of the last turn in its pane that has been dealt with. */
    turn: number;
    /** Its present run has a place in a group, and so takes none in the queue. */
    inGroup?: boolean;
    /** For an attended task: its agent was started with a prompt, whose turn is yet to end. */
    awaitsTurn?: boolean;
    /** What is under way. `ending` follows a turn, and `concluding` a merge: both wait for a save. */
    step: 'starting' | 'ending' | 'cancelling' | 'concluding' | 'removing' | null;
    /** The branch that was named, while it is being merged. */
    mergingInto: string | null;
    /** The two things that `error` can tell. */
    failure: string | null;
    saveError: string | null;
    /** Those that its git ignored when it was last saved. Untrusted text. */
    ignoredFolders: string[];
    /** While it is held: what it was, and whether a terminal ever opened, whose going is then a close. */
    hold: { before: TaskStatus; from: string | null; opened: boolean } | null;
    /** It failed before it had a pane, and the user has not seen that. Any change of status ends this. */
    falseStart?: boolean | undefined;
    /** Until when 0.1.0 had that snoozed. The inbox keeps snoozes now. */
    snoozedUntil?: number | undefined;
  };
}

/** What is learned of a task that does not move it through its life. `life.ts` changes the rest. */
type Learned = Partial<Pick<TaskRecord, 'enforced' | 'refused'>> & {
  own?: Partial<Pick<TaskRecord['own'], 'conversation' | 'place' | 'endpoints' | 'unsent' | 'falseStart'>>;
};

export const homeOf = ({ files }: Task): string => join(files, '..', 'home');
export const cwdOf = ({ files, own }: TaskRecord): string => join(files, own.inside);

/** A task that waits for its first run has none yet, and the user may have deleted one. */
export const hasWorktree = ({ checkout, files }: Task): boolean => checkout === 'worktree' && existsSync(files);

/** What its comments, and the commit that was shown, are kept under. That holds even once its worktree has gone. */
export const reviewKeyOf = ({ id, checkout, files }: Task): string =>
  reviewKey(checkout === 'worktree' ? { path: files } : { task: id });

/** A branch may lack its project's folder. */
export const existingCwdOf = (task: TaskRecord): string => (existsSync(cwdOf(task)) ? cwdOf(task) : task.files);

export const infoOf = ({ own: _, prompt, ...task }: TaskRecord): Task => ({
  ...task,
  prompt: prompt.slice(0, SHOWN_PROMPT),
});

export function unusedTaskId(isTaken: (id: string) => boolean): string {
  const id = randomBytes(3).toString('hex');
  return isTaken(id) ? unusedTaskId(isTaken) : id;
}

type Given = Pick<TaskRecord, 'id' | 'title' | 'project' | 'branch' | 'base' | 'head' | 'sandbox' | 'files'> &
  Partial<Pick<TaskRecord, 'prompt' | 'agent' | 'command'>> & {
    attended: boolean;
    own: Pick<TaskRecord['own'], 'main' | 'inside'> & Partial<Pick<TaskRecord['own'], 'flags' | 'model'>>;
  };

/** An attended task waits for no place, so it is in review until something runs in it. */
export function newRecord({ own, ...given }: Given): TaskRecord {
  const now = new Date().toISOString();
  return completed({
    prompt: '',
    agent: null,
    command: [],
    ...given,
    checkout: given.sandbox === 'host' ? 'worktree' : 'clone',
    status: given.attended ? 'review' : 'queued',
    pane: null,
    takenOverIn: null,
    message: null,
    commits: 0,
    unsaved: false,
    merged: null,
    uncommitted: null,
    enforced: null,
    refused: [],
    createdAt: now,
    statusSince: now,
    own: {
      flags: [],
      model: undefined,
      ...own,
      start: given.head,
      saved: given.head,
      conversation: null,
      endpoints: [],
      next: null,
      unsent: null,
      earlier: [],
      turn: 0,
      step: null,
      mergingInto: null,
      failure: null,
      saveError: null,
      ignoredFolders: [],
      hold: null,
    },
  });
}

const takesPlace = ({ status, attended, own }: TaskRecord) => status === 'running' && !attended && !own.inGroup;

const branchKey = (main: string, branch: string) => `${main}\0${branch}`;

/** Every change is stored before anything acts on it. */
export class TaskRecords {
  readonly #tasks = new Map<string, TaskRecord>();
  /** Ids, by repository and branch. The user may check out the branch of a task that has a clone, which makes two. */
  readonly #branches = new Map<string, Set<string>>();
  /** Ids, by the path of their linked worktrees. */
  readonly #worktrees = new Map<string, string>();
  readonly #inPlaces = new Set<string>();
  /** Oldest first, but an attended task, which waits for no place, goes to the front. */
  readonly #queue: string[] = [];

  constructor(
    private readonly table: Table<TaskRecord | Version1>,
    private readonly feed: Feed,
  ) {
    for (const task of table.all()) this.#hold({ ...upgraded(task), waiting: null });
  }

  get count(): number {
    return this.#tasks.size;
  }

  /** The queued tasks that may start now, if `limit` may run at once. */
  due(limit: number): string[] {
    const firstToWait = this.#queue.findIndex((id) => !this.find(id).attended);
    return this.#queue.slice(0, firstToWait < 0 ? undefined : firstToWait + Math.max(0, limit - this.#inPlaces.size));
  }

  /** Those on a branch of the repository whose main checkout is `main`. */
  onBranch(main: string, branch: string): TaskRecord[] {
    return [...(this.#branches.get(branchKey(main, branch)) ?? [])].map((id) => this.find(id));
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
    this.table.put(id, null);
    this.#index(task, undefined);
    this.#tasks.delete(id);
    this.feed.publish('tasks', id, null);
  }

  #hold(task: TaskRecord): TaskRecord {
    const before = this.#tasks.get(task.id);
    this.#tasks.set(task.id, task);
    this.#index(before, task);
    this.feed.publish('tasks', task.id, infoOf(task));
    return task;
  }

  #index(before: TaskRecord | undefined, task: TaskRecord | undefined): void {
    const staysQueued = before?.status === 'queued' && task?.status === 'queued';
    if (before) {
      const { id, own, branch, files, status } = before;
      this.#branches.get(branchKey(own.main, branch))?.delete(id);
      this.#worktrees.delete(files);
      this.#inPlaces.delete(id);
      if (status === 'queued' && !staysQueued) this.#queue.splice(this.#queue.indexOf(id), 1);
    }
    if (!task) return;
    const { id, own, branch, files, status, createdAt } = task;
    const key = branchKey(own.main, branch);
    this.#branches.set(key, (this.#branches.get(key) ?? new Set()).add(id));
    if (task.checkout === 'worktree') this.#worktrees.set(files, id);
    if (takesPlace(task)) this.#inPlaces.add(id);
    if (status !== 'queued' || staysQueued) return;
    const comesFirst = (other: TaskRecord) => other.attended || (!task.attended && other.createdAt <= createdAt);
    this.#queue.splice(this.#queue.findLastIndex((other) => comesFirst(this.find(other))) + 1, 0, id);
  }
}
