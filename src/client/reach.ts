import type { Paths } from '../platform/paths.ts';
import type { Reach } from '../protocol/contract/hosts.ts';
import { hasCode } from '../protocol/errors.ts';
import type { Connection } from './connection.ts';
import { dialLocal } from './local.ts';

/** Connects to another host: by its forwarded socket if it has one, which spares each key a hop. Null while it is offline. */
export function dialHost({ host, socket, person }: Reach, paths: Paths, label: string): Promise<Connection | null> {
  const dialling = { distant: true, limit: person ? undefined : 'agent' } as const;
  const dialled = socket
    ? dialLocal({ socket }, label, dialling)
    : dialLocal(paths, label, { ...dialling, host: host.name });
  // A link that has been cut takes a connection, and then says nothing.
  return dialled.catch((error) => (hasCode(error, 'refused', 'EPIPE') ? null : Promise.reject(error)));
}
