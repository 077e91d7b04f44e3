import type { Agents, Watched } from '../agents/agents.ts';
import { shownAsk } from '../agents/state/showing.ts';
import type { Panes } from '../panes/panes.ts';
import type { Table } from '../platform/store.ts';
import { PaddockError } from '../protocol/errors.ts';
import type { Feed } from '../protocol/feed.ts';
import { type InboxItem, inboxOrder } from '../protocol/inbox.ts';
import { possibleAnswers, requestId } from './requests.ts';

export interface Snooze {
  item: string;
  until: number;
}

function itemOf(watched: Watched): InboxItem | null {
  const { pane, tracker } = watched;
  const { verdict, tracked, followed } = tracker;
  const { outcome, muted } = pane.record;
  if (outcome) {
    const { at: since, ...said } = outcome;
    const plain = { tool: null, options: [], answers: [], resetsAt: null, snoozedUntil: null };
    return { ...plain, ...said, id: `${pane.id}-end`, pane: pane.id, since, muted };
  }
  const { state, reason, message } = verdict ?? {};
  const unseen = state === 'done' || (state === 'failed' && !tracked.seen);
  if (state !== 'blocked' && state !== 'stalled' && !unseen) return null;
  const ask = state === 'blocked' ? shownAsk(tracked) : null;
  return {
    id: requestId(watched) ?? `${pane.id}-${followed.state.since.toString(36)}`,
    pane: pane.id,
    // An agent that does not say what it waits for still needs a person to look and decide.
    kind: state !== 'blocked' ? (state as 'done') : reason === 'permission' || reason === 'auth' ? reason : 'question',
    text: message ?? '',
    since: new Date(followed.state.since).toISOString(),
    tool: ask?.tool ?? null,
    options: ask?.options ?? [],
    answers: state === 'blocked' ? possibleAnswers(watched) : [],
    resetsAt: pane.activity.resetsAt,
    muted: pane.record.muted,
    snoozedUntil: null,
  };
}

/** Who needs the user, across workspaces. Each pane has at most one item, which follows from its state. */
export class Inbox {
  readonly #refreshers = new Map<string, () => void>();

  constructor(
    private readonly panes: Panes,
    private readonly agents: Agents,
    private readonly feed: Feed,
    private readonly snoozes: Table<Snooze>,
  ) {
    agents.on('watching', (watched) => this.#follow(watched));
  }

  list(): InboxItem[] {
    for (const { id } of this.panes.all) this.agents.find(id);
    return inboxOrder(Object.values(this.feed.state.inbox));
  }

  snooze(id: string, seconds: number): void {
    const item = this.list().find((open) => open.id === id);
    if (!item?.pane) throw new PaddockError('stale', `${id} is no longer in the inbox.`);
    this.snoozes.put(item.pane, { item: id, until: Date.now() + seconds * 1000 });
    this.#refreshers.get(item.pane)?.();
  }

  mute(reference: string, muted: boolean): void {
    const pane = this.panes.find(reference);
    pane.change({ muted });
    this.#refreshers.get(pane.id)?.();
  }

  #follow(watched: Watched): void {
    const { pane, tracker } = watched;
    let published: string | undefined;
    let wake: NodeJS.Timeout | undefined;
    const refresh = () => {
      const item = pane.closed ? null : itemOf(watched);
      const snooze = item && this.snoozes.get(pane.id);
      clearTimeout(wake);
      if (item && snooze?.item === item.id && snooze.until > Date.now()) {
        item.snoozedUntil = new Date(snooze.until).toISOString();
        wake = setTimeout(refresh, snooze.until - Date.now() + 1);
      }
      if (published && published !== item?.id) this.feed.publish('inbox', published, null);
      if (item) this.feed.publish('inbox', item.id, item);
      published = item?.id;
    };
    this.#refreshers.set(pane.id, refresh);
    tracker.on('changed', refresh);
    pane.on('recorded', refresh);
    pane.on('closed', () => {
      refresh();
      this.#refreshers.delete(pane.id);
      this.snoozes.keep(pane.id, null);
    });
    refresh();
  }
}
