import type { Agents } from '../../agents/agents.ts';
import type { Pane } from '../../panes/pane.ts';
import type { InboxItem } from '../../protocol/inbox.ts';
import type { Inbox } from '../inbox/inbox.ts';
import type { Lives } from './lives.ts';
import { newsOf, refusalsOf } from './news.ts';
import type { TaskRecord } from './record.ts';
import type { TaskRecords } from './records.ts';
import type { TaskPanes } from './task-panes.ts';

/** Keeps each task's news in the inbox. */
export class TaskItems {
  /** By source, as it was last posted. */
  readonly #posted = new Map<string, string>();

  constructor(
    private readonly records: TaskRecords,
    private readonly lives: Lives,
    private readonly panes: TaskPanes,
    private readonly agents: Agents,
    private readonly inbox: Inbox,
  ) {
    records.on('changed', (id) => this.#refresh(id));
    agents.on('watching', ({ pane, tracker }) => {
      // The pane's own item is posted by the same events.
      const refresh = () => {
        const { task } = pane.marks;
        if (task) queueMicrotask(() => this.#refresh(task.id));
      };
      tracker.on('changed', refresh);
      pane.on('marked', refresh).on('closed', refresh);
    });
  }

  start(): void {
    for (const { id } of this.records.all) this.#refresh(id);
  }

  /** The user has looked at a pane, which may have been a task's agent. */
  seenIn(pane: Pane): void {
    const task = this.panes.taskOf(pane);
    if (task?.pane === pane.id) this.lives.store(task.id, { type: 'seen' });
  }

  #refresh(id: string): void {
    const { records, lives } = this;
    const task = records.get(id);
    this.#post(`task ${id}`, task && this.#itemOf(task), () => {
      const pane = this.panes.get(records.find(id).pane);
      if (pane) this.agents.seen(pane.id);
      lives.store(id, { type: 'seen' });
    });
    this.#post(`set-up ${id}`, task && refusalsOf(task), () =>
      records.note(id, { setup: { ...records.find(id).setup, refused: [] } }),
    );
  }

  #itemOf(task: TaskRecord): InboxItem | null {
    const [item, pane] = [newsOf(task), this.panes.get(task.pane)];
    if (!item || (item.seen && pane && this.inbox.has(pane.id))) return null;
    return { ...item, pane: pane?.id ?? null, muted: pane?.marks.muted ?? false };
  }

  #post(source: string, item: InboxItem | null | undefined, seen: () => void): void {
    const json = item ? JSON.stringify(item) : undefined;
    if (json === this.#posted.get(source)) return;
    if (item && json) {
      this.#posted.set(source, json);
      this.inbox.post(source, item, seen);
    } else {
      this.#posted.delete(source);
      this.inbox.withdraw(source);
    }
  }
}
