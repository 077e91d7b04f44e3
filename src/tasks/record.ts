import { join } from 'node:path';
import type { Table } from '../platform/store.ts';
import { PaddockError } from '../protocol/errors.ts';
import type { Feed } from '../protocol/feed.ts';
import { didYouMean } from '../protocol/suggest.ts';
import type { Task, TaskStatus } from '../protocol/task.ts';

const SHOWN_PROMPT = 2000;

export interface TaskRecord extends Task {
  own: {
    /** The project's main checkout, and where the project is inside that. */
    main: string;
    inside: string;
    flags: string[];
    model: string | undefined;
    /** The commit that it started from, and the one that its branch was last set to. */
    start: string;
    saved: string;
    conversation: string | null;
    /** The hosts of its agent's model provider. */
    endpoints: string[];
    /** What its agent is yet to be told. */
    next: string | null;
    /** What is yet to be queued for its pane. */
    unsent: string | null;
    /** Panes of earlier runs, which are stopped before the next one starts. */
    earlier: string[];
    /** The number of the last turn in its pane that has been dealt with, or -1 until that pane has started. */
    turn: number;
    /** While it is held: what it was, and whether a terminal ever opened, whose going is then a close. */
    hold: { before: TaskStatus; from: string | null; opened: boolean } | null;
  };
}

export type TaskChange = Partial<Omit<TaskRecord, 'own'>> & { own?: Partial<TaskRecord['own']> };

export const homeOf = ({ files }: Task): string => join(files, '..', 'home');
export const cwdOf = ({ files, own }: TaskRecord): string => join(files, own.inside);

export const infoOf = ({ own: _, prompt, ...task }: TaskRecord): Task => ({
  ...task,
  prompt: prompt.slice(0, SHOWN_PROMPT),
});

/** Every change is stored before anything acts on it. */
export class TaskRecords {
  readonly #tasks: Map<string, TaskRecord>;

  constructor(
    private readonly table: Table<TaskRecord>,
    private readonly feed: Feed,
  ) {
    this.#tasks = new Map(table.all().map((task) => [task.id, task]));
    for (const task of this.#tasks.values()) feed.publish('tasks', task.id, infoOf(task));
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

  add(task: TaskRecord): TaskRecord {
    this.table.put(task.id, task);
    this.#tasks.set(task.id, task);
    this.feed.publish('tasks', task.id, infoOf(task));
    return task;
  }

  update(id: string, { own, ...fields }: TaskChange): TaskRecord {
    const before = this.find(id);
    const moved = fields.status && fields.status !== before.status;
    return this.add({
      ...before,
      ...fields,
      ...(moved && { statusSince: new Date().toISOString() }),
      own: { ...before.own, ...own },
    });
  }

  remove(id: string): void {
    this.table.put(id, null);
    this.#tasks.delete(id);
    this.feed.publish('tasks', id, null);
  }
}
