import { EventEmitter, on } from 'node:events';
import { PaddockError } from '../protocol/errors.ts';
import { eventsBetween, type StateEvent } from '../protocol/events.ts';
import { EMPTY_STATE } from '../protocol/state.ts';
import type { Client } from './client.ts';

/**
 * The state as `added` events, and then each change, until the signal aborts. After a restart it gives what differs
 * from the last state that it knew. The client must not be online yet, and is closed at the end.
 */
export async function* eventsOf(client: Client, signal?: AbortSignal): AsyncGenerator<StateEvent, void> {
  const updates = new EventEmitter();
  client.subscribe(() => updates.emit('update', client.getSnapshot(), new Date().toISOString()));
  // A reader that has stopped asking must not keep the process alive.
  const close = () => client.close();
  signal?.addEventListener('abort', close);
  let known = EMPTY_STATE;
  try {
    for await (const [{ status, state }, at] of on(updates, 'update', { signal })) {
      if (status === 'incompatible')
        throw new PaddockError(status, 'The server now runs another version of Paddock. Start this program again.');
      if (status === 'unauthorized') throw new PaddockError(status, 'The server no longer lets this client in.');
      yield* eventsBetween(known, state, at);
      known = state;
    }
  } catch (error) {
    if (!signal?.aborted) throw error;
  } finally {
    signal?.removeEventListener('abort', close);
    close();
  }
}
