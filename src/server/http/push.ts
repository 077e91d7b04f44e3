import type { Hosts } from '../../features/hosts/hosts.ts';
import type { Stored } from '../../platform/store.ts';
import { messageOf } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import type { LastKnown, PushMessage } from '../../protocol/host.ts';
import { alertTitle, type InboxItem, needsAttention, newsBetween, paneOf } from '../../protocol/inbox.ts';
import type { Devices } from './devices.ts';
import type { Keys } from './push-delivery.ts';

/** Someone at a screen sees or answers an item within this time, and then no phone need ring. */
const GRACE_MS = 3000;

/** A whole message may be 4 KB. */
const BODY_LENGTH = 300;

const delivery = () => import('./push-delivery.ts');

/** Tells the devices that asked for it of each inbox item, on this host and on the others: once, and after a snooze. */
export class Push {
  /** By host, the inbox as it was last. */
  readonly #known = new Map<string | null, LastKnown['inbox']>();

  constructor(
    private readonly feed: Feed,
    hosts: Hosts,
    private readonly storedKeys: Stored<Keys>,
    private readonly devices: Devices,
    private readonly publicUrl: () => string | undefined,
  ) {
    for (const [host, { inbox }] of [[null, feed.state] as const, ...Object.entries(hosts.lastKnown)])
      this.#known.set(host, { ...inbox });
    feed.subscribe(({ collection }) => collection === 'inbox' && this.#follow(null, () => feed.state));
    hosts.on('inbox', (host) => this.#follow(host, () => hosts.lastKnown[host]));
  }

  async keys(): Promise<Keys> {
    const { newKeys } = await delivery();
    const known = this.storedKeys.get();
    const keys = known ?? newKeys();
    if (!known) this.storedKeys.put(keys);
    return keys;
  }

  /** What push services know this server by. Apple's refuses localhost. */
  get #subject(): string {
    const url = this.publicUrl();
    return url && new URL(url).hostname !== 'localhost' ? url : 'mailto:paddock@example.com';
  }

  #follow(host: string | null, state: () => LastKnown | undefined): void {
    const inbox = state()?.inbox ?? {};
    const known = this.#known.get(host) ?? {};
    this.#known.set(host, { ...inbox });
    for (const { item, again } of newsBetween(known, inbox)) {
      setTimeout(() => {
        const now = state();
        const current = now?.inbox[item.id];
        if (current && needsAttention(current)) void this.#send(host, current, now, again);
      }, GRACE_MS);
    }
  }

  async #send(host: string | null, about: InboxItem, state: LastKnown, again: boolean): Promise<void> {
    const { id: item, pane, text } = about;
    const { feed } = this;
    const title = alertTitle(about, state, host);
    // A phone keeps notifications, and a private pane keeps nothing.
    const body = paneOf(about, state.panes)?.private ? '' : text.slice(0, BODY_LENGTH);
    const message: PushMessage = { title, body, host, item, pane, ...(again && { again }) };
    const sending = this.devices.subscriptions.map(async ({ device, subscription }) => {
      const sender = { ...(await this.keys()), subject: this.#subject };
      if (!(await (await delivery()).deliver(subscription, message, sender))) this.devices.setPush(device, undefined);
    });
    const failed = (await Promise.allSettled(sending)).find((result) => result.status === 'rejected');
    feed.report('push', failed ? `The last push to a device was not delivered: ${messageOf(failed.reason)}` : null);
  }
}
