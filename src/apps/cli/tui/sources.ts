import { Client } from '../../../client/client.ts';
import { type Connection, disconnected } from '../../../client/connection.ts';
import { dialLocal } from '../../../client/local.ts';
import { dialHost } from '../../../client/reach.ts';
import { instancePaths } from '../../../platform/paths.ts';
import { HostClients } from '../../tui/host-clients.ts';
import { LABEL } from '../connect.ts';
import { otherHost } from '../target.ts';

const orOffline = async (dialled: Promise<Connection | null>) => (await dialled) ?? Promise.reject(disconnected());

/** `client` is that of the host which the command is for. */
export function sourcesAround(client: Client): HostClients {
  const host = otherHost()?.reach.host.name ?? null;
  const paths = instancePaths();
  const local = host === null ? client : new Client(() => orOffline(dialLocal(paths, LABEL)));
  return new HostClients({ host, client }, local, async (name) =>
    orOffline(dialHost(await local.api.hosts.reach({ name }), paths, LABEL)),
  );
}
