import type { Connection } from '../../client/connection.ts';
import type { Api } from '../../protocol/contract/index.ts';
import { hasCode, PaddockError } from '../../protocol/errors.ts';
import { reconnect } from './connect.ts';

/** Even with no time allowed, a condition that already holds gets this long to be found true. */
const LEAST_MS = 250;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Asks again of the next server if this one goes away. Only for calls that change nothing. */
export async function acrossRestarts<T>(first: Connection, ask: (api: Api) => Promise<T>): Promise<T> {
  for (let connection: Connection | null = first; connection; connection = await reconnect()) {
    try {
      return await ask(connection.api);
    } catch (error) {
      if (!hasCode(error, 'disconnected')) throw error;
    }
  }
  throw new PaddockError('refused', 'The server was stopped.');
}

export function within<T>(seconds: number | undefined, what: string, work: Promise<T>): Promise<T> {
  if (seconds === undefined) return work;
  const timeout = new Promise<never>((_, reject) => {
    const expire = () => reject(new PaddockError('timeout', `Timed out after ${seconds} s waiting for ${what}.`));
    setTimeout(expire, Math.min(Math.max(LEAST_MS, seconds * 1000), LONGEST_TIMER_MS));
  });
  return Promise.race([work, timeout]);
}
