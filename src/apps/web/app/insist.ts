import type { Client } from '../../../client/client.ts';
import { hasCode } from '../../../protocol/errors.ts';
import { until } from './store.ts';

/** For a read: it waits until the client is online, and asks again if the connection is lost meanwhile. */
export async function insist<T>(client: Client, signal: AbortSignal, ask: () => Promise<T>): Promise<T> {
  for (;;) {
    try {
      return await ask();
    } catch (error) {
      if (!hasCode(error, 'disconnected')) throw error;
    }
    // The call may fail before the client knows that it is offline, so only a later state counts.
    const failedIn = client.getSnapshot();
    await until(client, () => client.getSnapshot() !== failedIn && client.online, signal);
    signal.throwIfAborted();
  }
}
