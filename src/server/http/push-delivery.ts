import { generateVAPIDKeys, sendNotification, WebPushError } from 'web-push';
import type { PushMessage } from '../../protocol/host.ts';
import type { Subscription } from './devices.ts';

/** A push service holds a message this long for a phone that is away. */
const TTL_SECONDS = 3600;

export type Keys = { publicKey: string; privateKey: string };

export const newKeys = (): Keys => generateVAPIDKeys();

/** False if the device has unsubscribed. `subject` is an address by which push services may know the sender. */
export async function deliver(
  to: Subscription,
  message: PushMessage,
  sender: Keys & { subject: string },
): Promise<boolean> {
  try {
    const options = { vapidDetails: sender, TTL: TTL_SECONDS, urgency: 'high', timeout: 20_000 } as const;
    await sendNotification(to, JSON.stringify(message), options);
    return true;
  } catch (error) {
    if (error instanceof WebPushError && [404, 410].includes(error.statusCode)) return false;
    throw error;
  }
}
