import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Table } from '../../platform/store.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import { didYouMean } from '../../protocol/suggest.ts';
import type { Task, TaskStatus } from '../../protocol/task.ts';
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
    falseStart?: { snoozedUntil: number } | undefined;
  };
}

/** What is learned of a task that does not move it through its life. `life.ts` changes the rest. */
type Facts = Partial<Pick<TaskRecord, 'enforced' | 'refused'>> & {
  own?: Partial<Pick<TaskRecord['own'], 'conversation' | 'place' | 'endpoints' | 'unsent' | 'falseStart'>>;
};

export const homeOf = ({ files }: Task): string => join(files, '..', 'home');
export const cwdOf = ({ files, own }: TaskRecord): string => join(files, own.inside);

export const infoOf = ({ own: _, prompt, ...task }: TaskRecord): Task => ({
  ...task,
  prompt: prompt.slice(0, SHOWN_PROMPT),
});

const branchKey = (main: string, branch: string) => `${main}\0${branch}`;

/** Every change is stored before anything acts on it. */
export class TaskRecords {
  readonly #tasks = new Map<string, TaskRecord>();
  readonly #branches = new Set<string>();
  readonly #running = new Set<string>();
  /** Oldest first. */
  readonly #queue: string[] = [];

  constructor(
    private readonly table: Table<TaskRecord | Version1>,
    private readonly feed: Feed,
  ) {
    for (const task of table.all()) this.#keep({ ...upgraded(task), waiting: null });
  }

  get count(): number {
    return this.#tasks.size;
  }

  get running(): ReadonlySet<string> {
    return this.#running;
  }

  /** That many of those that are queued, oldest first. */
  next(count: number): string[] {
    return this.#queue.slice(0, count);
  }

  hasBranch(main: string, branch: string): boolean {
    return this.#branches.has(branchKey(main, branch));
  }

  /** Oldest first. */
  get all(): TaskRecord[] {
    return [...this.#tasks.values()];
  }

  get(id: string | null | undefined): TaskRecord | undefined {
    return this.#tasks.get(id ?? '');
  }

  find(reference: string): TaskRecord {
    const wanted = reference.trim().toLowerCase();
    const byId = this.get(wanted);
    const [task, other] = byId ? [byId] : this.all.filter(({ title }) => title.toLowerCase() === wanted);
    if (other) throw new PaddockError('invalid', `Several tasks are called "${reference}". Give its id.`);
    if (task) return task;
    throw new PaddockError(
      'not-found',
      `There is no task "${reference}".${didYouMean(reference, [...this.#tasks.keys()]) || ' `paddock task ls` lists them.'}`,
    );
  }

  put(task: TaskRecord): TaskRecord {
    if (isDeepStrictEqual(task, this.#tasks.get(task.id))) return task;
    this.table.put(task.id, task);
    return this.#keep(task);
  }

  note(id: string, { own, ...fields }: Facts): TaskRecord {
    const before = this.find(id);
    return this.put({ ...before, ...fields, own: { ...before.own, ...own } });
  }

  /** It holds only for this server, so it is not stored. */
  noteWaiting(id: string, waiting: string | null): void {
    const task = this.get(id);
    if (task && (task.waiting ?? null) !== waiting) this.#keep({ ...task, waiting });
  }

  remove(id: string): void {
    const task = this.find(id);
    this.table.put(id, null);
    this.#leave(task);
    this.#branches.delete(branchKey(task.own.main, task.branch));
    this.#tasks.delete(id);
    this.feed.publish('tasks', id, null);
  }

  #keep(task: TaskRecord): TaskRecord {
    const before = this.#tasks.get(task.id);
    this.#tasks.set(task.id, task);
    if (before?.status !== task.status) {
      if (before) this.#leave(before);
      this.#enter(task);
    }
    this.#branches.add(branchKey(task.own.main, task.branch));
    this.feed.publish('tasks', task.id, infoOf(task));
    return task;
  }

  #enter({ id, status, createdAt }: TaskRecord): void {
    if (status === 'running') this.#running.add(id);
    if (status !== 'queued') return;
    const older = this.#queue.findLastIndex((other) => this.find(other).createdAt <= createdAt);
    this.#queue.splice(older + 1, 0, id);
  }

  #leave({ id, status }: TaskRecord): void {
    this.#running.delete(id);
    if (status === 'queued') this.#queue.splice(this.#queue.indexOf(id), 1);
  }
}
