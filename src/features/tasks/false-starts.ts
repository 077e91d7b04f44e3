import { PaddockError } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import type { InboxItem } from '../../protocol/inbox.ts';
import type { TaskRecord, TaskRecords } from './record.ts';

function itemOf({ id, title, error, statusSince, own: { falseStart } }: TaskRecord): InboxItem | null {
  if (!falseStart) return null;
  const { snoozedUntil } = falseStart;
  return {
    id: `${id}-${Date.parse(statusSince).toString(36)}`,
    pane: null,
    where: null,
    task: { id, title },
    kind: 'failed',
    text: error ?? '',
    since: statusSince,
    tool: null,
    options: [],
    answers: [],
    resetsAt: null,
    muted: false,
    snoozedUntil: snoozedUntil > Date.now() ? new Date(snoozedUntil).toISOString() : null,
  };
}

/** Puts the tasks that failed to start in the inbox, where every other item is a pane's. */
export class FalseStarts {
  /** By task. */
  readonly #listed = new Map<string, { item: string; wake: NodeJS.Timeout | undefined }>();

  constructor(
    private readonly records: TaskRecords,
    private readonly feed: Feed,
  ) {
    feed.subscribe(({ collection, id }) => collection === 'tasks' && this.#refresh(id));
    for (const { id } of records.all) this.#refresh(id);
  }

  has(item: string): boolean {
    return this.feed.state.inbox[item]?.task !== undefined;
  }

  snooze(item: string, seconds: number): void {
    this.#change(item, { snoozedUntil: Date.now() + seconds * 1000 });
  }

  seen(item: string): void {
    this.#change(item, undefined);
  }

  #change(item: string, falseStart: TaskRecord['own']['falseStart']): void {
    const task = this.feed.state.inbox[item]?.task;
    if (!task) throw new PaddockError('stale', `${item} is no longer in the inbox.`);
    this.records.note(task.id, { own: { falseStart } });
    this.#refresh(task.id);
  }

  #refresh(id: string): void {
    const [task, before] = [this.records.get(id), this.#listed.get(id)];
    const item = task && itemOf(task);
    clearTimeout(before?.wake);
    this.#listed.delete(id);
    if (before && before.item !== item?.id) this.feed.publish('inbox', before.item, null);
    if (!item) return;
    const until = item.snoozedUntil;
    const wake = until ? setTimeout(() => this.#refresh(id), Date.parse(until) - Date.now() + 1) : undefined;
    this.#listed.set(id, { item: item.id, wake });
    this.feed.publish('inbox', item.id, item);
  }
}
