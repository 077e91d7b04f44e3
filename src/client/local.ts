import type { Paths } from '../platform/paths.ts';
import { linkTo } from '../platform/socket-link.ts';
import { hasCode, PaddockError } from '../protocol/errors.ts';
import { Connection, type Dialling } from './connection.ts';

/** Connects to this host's server. Null if none is listening, or it went away before it greeted. */
export async function dialLocal(
  paths: Pick<Paths, 'socket'>,
  label: string,
  dialling?: Dialling,
): Promise<Connection | null> {
  try {
    return await Connection.open(await linkTo(paths.socket), label, dialling);
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ECONNREFUSED', 'ECONNRESET', 'disconnected')) return null;
    // A server that accepts nothing fills its queue, and then connecting fails at once.
    if (!hasCode(error, 'timeout', 'EAGAIN')) throw error;
    throw new PaddockError(
      'refused',
      'The server is unresponsive: it is running, but has not answered. Nothing was changed. If it is suspended, `kill -CONT` the process named paddock-server. `kill -9` on it is safe too: the keeper then starts another, with every pane.',
    );
  }
}
