import { EventEmitter } from 'node:events';
import type { Table } from '../../platform/store.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import type { InboxItem } from '../../protocol/inbox.ts';
import { inboxOrder } from '../../protocol/inbox.ts';

export interface Snooze {
  item: string;
  until: number;
}

interface Posted {
  item: InboxItem;
  /** What it takes for the item to go, once the user has seen it. */
  seen: () => void;
  /** Ends its snooze. */
  wake: NodeJS.Timeout | undefined;
}

/** An item with nothing to answer. */
export const plainItem = (
  fields: Pick<InboxItem, 'id' | 'kind' | 'text' | 'since' | 'where'> & Partial<InboxItem>,
): InboxItem => ({
  pane: null,
  tool: null,
  options: [],
  answers: [],
  resetsAt: null,
  muted: false,
  snoozedUntil: null,
  ...fields,
});

/**
 * Who needs the user, across workspaces. Any feature posts here, under the name of a source such as a pane, a task or a
 * message, which has at most one item. It emits `listing` for sources that have something pending.
 */
export class Inbox extends EventEmitter<{ listing: [] }> {
  readonly #posted = new Map<string, Posted>();

  constructor(
    private readonly feed: Feed,
    private readonly snoozes: Table<Snooze>,
  ) {
    super();
  }

  list(): InboxItem[] {
    this.emit('listing');
    return inboxOrder(Object.values(this.feed.state.inbox));
  }

  has(source: string): boolean {
    return this.#posted.has(source);
  }

  /** Takes the place of that source's item. Null leaves it with none for now. */
  post(source: string, item: InboxItem | null, seen: () => void): void {
    const before = this.#posted.get(source);
    clearTimeout(before?.wake);
    this.#posted.delete(source);
    if (before && before.item.id !== item?.id) this.feed.publish('inbox', before.item.id, null);
    if (!item) return;
    const snooze = this.snoozes.get(source);
    const end = snooze?.item === item.id ? snooze.until : item.snoozedUntil && Date.parse(item.snoozedUntil);
    const until = end && end > Date.now() ? end : null;
    const wake = until ? setTimeout(() => this.post(source, item, seen), until - Date.now() + 1) : undefined;
    this.#posted.set(source, { item, seen, wake });
    this.feed.publish('inbox', item.id, { ...item, snoozedUntil: until ? new Date(until).toISOString() : null });
  }

  /** For a source that will post no more. */
  withdraw(source: string): void {
    this.post(source, null, () => {});
    this.snoozes.putOrRetry(source, null);
  }

  snooze(id: string, seconds: number): void {
    this.emit('listing');
    const [source, posted] = this.#find(id) ?? [];
    if (!source || !posted) throw new PaddockError('stale', `${id} is no longer in the inbox.`);
    this.snoozes.put(source, { item: id, until: Date.now() + seconds * 1000 });
    this.post(source, posted.item, posted.seen);
  }

  /** One that has gone needs nothing more. */
  seen(id: string): void {
    this.#find(id)?.[1].seen();
  }

  #find(id: string): [source: string, Posted] | undefined {
    return [...this.#posted].find(([, { item }]) => item.id === id);
  }
}
