import type { TakeAlert } from '../../features/inbox/alerts.ts';
import type { Stored } from '../../platform/store.ts';
import { messageOf } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import type { PushMessage } from '../../protocol/host.ts';
import type { Devices } from './devices.ts';
import type { Keys } from './push-delivery.ts';

/** A whole message may be 4 KB. */
const BODY_LENGTH = 300;

const delivery = () => import('./push-delivery.ts');

/** Tells the devices that asked for it of each alert. */
export class Push {
  constructor(
    private readonly feed: Feed,
    private readonly storedKeys: Stored<Keys>,
    private readonly devices: Devices,
    private readonly publicUrl: () => string | undefined,
  ) {}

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

  async send(take: TakeAlert): Promise<void> {
    const alert = take();
    if (!alert) return;
    const { host, title, item, again } = alert;
    const body = item.text.slice(0, BODY_LENGTH);
    const message: PushMessage = { title, body, host, item: item.id, ...(again && { again }) };
    const sending = this.devices.subscriptions.map(async ({ device, subscription }) => {
      const sender = { ...(await this.keys()), subject: this.#subject };
      if (!(await (await delivery()).deliver(subscription, message, sender))) this.devices.setPush(device, undefined);
    });
    const failed = (await Promise.allSettled(sending)).find((result) => result.status === 'rejected');
    this.feed.report(
      'push',
      failed ? `The last push to a device was not delivered: ${messageOf(failed.reason)}` : null,
    );
  }
}
