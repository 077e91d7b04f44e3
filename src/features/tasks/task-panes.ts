// Which panes belong to which task. A sandbox's pane names its task, and any other belongs to the one whose linked worktree
// it runs in, however it was started.

import { isDeepStrictEqual } from 'node:util';
import { directoryOf } from '../../launch/trail.ts';
import type { Pane } from '../../panes/pane.ts';
import type { Panes } from '../../panes/panes.ts';
import { isManaged } from '../../panes/record.ts';
import type { Sandboxes } from '../../sandboxes/sandboxes.ts';
import { jobsOf } from './jobs.ts';
import { speaksForAgent } from './news.ts';
import type { TaskRecord } from './record.ts';
import type { TaskRecords } from './records.ts';

export const hasAgent = ({ running, activity }: Pane): boolean => running && activity.agent !== null;

export class TaskPanes {
  /** By task, all that its panes were marked by. */
  readonly #names = new Map<string, unknown>();

  constructor(
    private readonly panes: Panes,
    private readonly records: TaskRecords,
    private readonly sandboxes: Sandboxes,
  ) {
    panes.on('added', (pane) => pane.on('changed', () => this.#mark(pane)));
    records.on('changed', (id) => this.#follow(id));
  }

  get(id: string | null | undefined): Pane | undefined {
    return this.panes.get(id);
  }

  taskOf(pane: Pane): TaskRecord | undefined {
    const { sandbox, task } = pane.record;
    return sandbox || task ? this.records.get(sandbox?.task ?? task) : this.records.at(directoryOf(pane));
  }

  of({ id }: TaskRecord): Pane[] {
    return this.panes.all.filter((pane) => !pane.closed && pane.marks.task?.id === id);
  }

  /** Returns once nothing runs in it, or in its sandbox. */
  async stop(id: string): Promise<void> {
    const pane = this.get(id);
    await this.panes.stop(pane ? [pane] : []);
    await this.sandboxes.close(id);
  }

  /** Stops panes that have run a task's agent or command, but not the shell that has taken an agent's place. */
  async stopOwn(task: TaskRecord, ids: (string | null)[]): Promise<void> {
    for (const id of ids.filter((id) => id !== null)) {
      const pane = this.get(id);
      const isUsers = task.attended && pane?.record.job === 'shell' && !isManaged(pane.record) && !hasAgent(pane);
      if (!isUsers) await this.stop(id);
    }
  }

  #follow(id: string): void {
    const task = this.records.get(id);
    const now = task && [task.title, task.branch, task.pane, task.files, jobsOf(task), speaksForAgent(task)];
    if (isDeepStrictEqual(now, this.#names.get(id))) return;
    if (now) this.#names.set(id, now);
    else this.#names.delete(id);
    for (const pane of this.panes.all) this.#mark(pane);
  }

  #mark(pane: Pane): void {
    const task = this.taskOf(pane);
    pane.mark({
      task: task ? { id: task.id, title: task.title, branch: task.branch } : null,
      taskJob: (task && jobsOf(task).get(pane.id)) ?? null,
      spokenFor: task?.pane === pane.id && speaksForAgent(task),
      leadsTask: task !== undefined && (task.pane === pane.id || (hasAgent(pane) && !pane.record.sandbox)),
    });
  }
}
