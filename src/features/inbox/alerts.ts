// Which inbox items, of this host and of the others, are to reach a user who is not at a screen.

import type { Stored } from '../../platform/store.ts';
import type { Feed } from '../../protocol/feed.ts';
import type { LastKnown } from '../../protocol/host.ts';
import { alertTitle, type InboxItem, needsAttention, newsBetween, paneOf } from '../../protocol/inbox.ts';

/** Someone at a screen sees or answers an item within this time, and then no phone need ring. */
const GRACE_MS = 3000;

/** An item may be missing for a while, as when a server starts, so this many of those that have gone are remembered. */
const REMEMBERED_GONE = 200;

export interface Alert {
  /** Null for this one. */
  host: string | null;
  title: string;
  item: InboxItem;
  /** Whether it was snoozed or muted before. */
  again: boolean;
}

/** Records an alert as sent, and gives it. It gives nothing if the item no longer needs the user. */
export type TakeAlert = () => Alert | undefined;

interface OtherInboxes {
  /** By the name of the host. */
  readonly lastKnown: Record<string, LastKnown>;
  on(event: 'inbox', changed: (host: string) => void): void;
}

const keyOf = (host: string | null, id: string) => `${host ?? ''}/${id}`;

/** Whatever gets an alert keeps it, and a private pane keeps nothing. */
const withoutText = ({ descriptions: _, task, ...item }: InboxItem): InboxItem => ({
  ...item,
  text: '',
  options: [],
  ...(task && { task: { ...task, title: '' } }),
});

/** Raises each item once, and again after a snooze. What one server has not taken, the next raises. */
export class Alerts {
  /** By host, the inbox as it was last. */
  readonly #known = new Map<string | null, LastKnown['inbox']>();
  /** Oldest first. */
  readonly #sent: Set<string>;

  constructor(
    private readonly feed: Feed,
    private readonly hosts: OtherInboxes,
    private readonly stored: Stored<string[]>,
    private readonly raise: (take: TakeAlert) => void,
  ) {
    this.#sent = new Set(stored.get());
  }

  start(): void {
    // An earlier version kept no record, and has dealt with all that is there.
    if (!this.stored.get()) {
      for (const key of this.#presentKeys()) this.#sent.add(key);
      this.#save();
    }
    this.feed.subscribe(({ collection }) => collection === 'inbox' && this.#follow(null));
    // What is stored of another host may be out of date, so it counts only once that host has spoken.
    this.hosts.on('inbox', (host) => this.#follow(host));
    this.#follow(null);
  }

  #stateOf(host: string | null): LastKnown | undefined {
    return host === null ? this.feed.state : this.hosts.lastKnown[host];
  }

  #presentKeys(): string[] {
    return [null, ...Object.keys(this.hosts.lastKnown)].flatMap((host) =>
      Object.keys(this.#stateOf(host)?.inbox ?? {}).map((id) => keyOf(host, id)),
    );
  }

  #follow(host: string | null): void {
    const inbox = this.#stateOf(host)?.inbox ?? {};
    const known = this.#known.get(host) ?? {};
    this.#known.set(host, { ...inbox });
    for (const item of Object.values(inbox))
      if (!needsAttention(item) && this.#sent.delete(keyOf(host, item.id))) this.#save();
    for (const { item, again } of newsBetween(known, inbox))
      if (!this.#sent.has(keyOf(host, item.id)))
        setTimeout(() => this.raise(() => this.#take(host, item.id, again)), GRACE_MS);
  }

  #take(host: string | null, id: string, again: boolean): Alert | undefined {
    const state = this.#stateOf(host);
    const item = state?.inbox[id];
    if (!item || !needsAttention(item) || this.#sent.has(keyOf(host, id))) return undefined;
    this.#sent.add(keyOf(host, id));
    this.#save();
    const isPrivate = paneOf(item, state.panes)?.private;
    return { host, title: alertTitle(item, state, host), item: isPrivate ? withoutText(item) : item, again };
  }

  #save(): void {
    const present = new Set(this.#presentKeys());
    const gone = [...this.#sent].filter((key) => !present.has(key));
    for (const key of gone.slice(0, -REMEMBERED_GONE)) this.#sent.delete(key);
    this.stored.putOrRetry([...this.#sent]);
  }
}
