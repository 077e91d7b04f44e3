import type { AgentPane, Agents } from '../../agents/agents.ts';
import type { Panes } from '../../panes/panes.ts';
import type { Table } from '../../platform/store.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import { type InboxItem, inboxOrder, isRequest } from '../../protocol/inbox.ts';
import type { Prompts } from '../prompts/prompts.ts';
import { itemOf } from './pane-item.ts';
import { ScreenExcerpt } from './screen-excerpt.ts';

export interface Snooze {
  item: string;
  until: number;
}

/** Who needs the user, across workspaces. Each source, such as a pane or a message, has at most one item. */
export class Inbox {
  /** By source. `wake` ends a snooze. */
  readonly #posted = new Map<string, { item: InboxItem; wake: NodeJS.Timeout | undefined }>();
  readonly #excerpts = new WeakMap<AgentPane['pane'], ScreenExcerpt>();

  constructor(
    private readonly panes: Panes,
    private readonly agents: Agents,
    private readonly prompts: Prompts,
    private readonly feed: Feed,
    private readonly snoozes: Table<Snooze>,
  ) {
    agents.on('watching', (agentPane) => this.#follow(agentPane));
  }

  list(): InboxItem[] {
    for (const { id } of this.panes.all) this.#excerpts.get(this.agents.find(id).pane)?.flush();
    return inboxOrder(Object.values(this.feed.state.inbox));
  }

  /** Takes the place of that source's item. Null leaves it with none for now. */
  post(source: string, item: InboxItem | null): void {
    const before = this.#posted.get(source);
    clearTimeout(before?.wake);
    this.#posted.delete(source);
    if (before && before.item.id !== item?.id) this.feed.publish('inbox', before.item.id, null);
    if (!item) return;
    const snooze = this.snoozes.get(source);
    const until = snooze?.item === item.id && snooze.until > Date.now() ? snooze.until : null;
    const wake = until ? setTimeout(() => this.post(source, item), until - Date.now() + 1) : undefined;
    this.#posted.set(source, { item, wake });
    this.feed.publish('inbox', item.id, { ...item, snoozedUntil: until ? new Date(until).toISOString() : null });
  }

  /** For a source that will post no more. */
  withdraw(source: string): void {
    this.post(source, null);
    this.snoozes.putOrRetry(source, null);
  }

  snooze(id: string, seconds: number): void {
    this.list();
    const [source, posted] = [...this.#posted].find(([, { item }]) => item.id === id) ?? [];
    if (!source || !posted) throw new PaddockError('stale', `${id} is no longer in the inbox.`);
    this.snoozes.put(source, { item: id, until: Date.now() + seconds * 1000 });
    this.post(source, posted.item);
  }

  mute(reference: string, muted: boolean): void {
    this.panes.find(reference).change({ muted });
  }

  #follow(agentPane: AgentPane): void {
    const { pane, tracker } = agentPane;
    const refresh = () => {
      const holdup = this.prompts.holdupIn(agentPane);
      const item = pane.closed ? null : itemOf(agentPane, holdup);
      const isOnScreen = item && (isRequest(item) ? !item.text : item.kind === 'unsent' && holdup?.needsLook);
      const rows = excerpt.follow(isOnScreen ? item.id : null);
      this.post(pane.id, isOnScreen ? { ...item, text: [item.text, rows].filter(Boolean).join('\n\n') } : item);
    };
    const excerpt = new ScreenExcerpt(pane, refresh);
    this.#excerpts.set(pane, excerpt);
    tracker.on('changed', refresh);
    pane.on('recorded', refresh);
    pane.on('closed', () => this.withdraw(pane.id));
    refresh();
  }
}
