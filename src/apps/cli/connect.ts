import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '../../client/client.ts';
import { type Connection, disconnected } from '../../client/connection.ts';
import { dialLocal } from '../../client/local.ts';
import { dialHost } from '../../client/reach.ts';
import { Redialling } from '../../client/redialling.ts';
import { instancePaths } from '../../platform/paths.ts';
import { SYSTEM } from '../../platform/system.ts';
import type { Api } from '../../protocol/contract/index.ts';
import { PaddockError } from '../../protocol/errors.ts';
import { PROTOCOL_VERSION } from '../../protocol/messages.ts';
import { warn } from './output.ts';
import { PACKAGE_ROOT } from './package.ts';
import { otherHost } from './target.ts';

export const LABEL = `a terminal (pid ${process.pid})`;

export const incompatible = () =>
  new PaddockError(
    'incompatible',
    'The server runs a version of Paddock that this command cannot talk to. `paddock server restart` moves it to this one, and keeps every pane.',
  );

/** Each try at a host that is offline comes this long after the last. */
const REDIAL_MS = 250;

let toOtherHost: Connection | undefined;

/** From now on that is the server that a command talks to. */
export function talkTo(connection: Connection): void {
  toOtherHost = connection;
}

/** The login that took the link may end while this client stays, which then takes it back. */
const SSH_AGENT_LOOK_MS = 5000;

/** Whatever this command starts gets its environment, and so the link in place of the socket. */
async function shareSshAgent(link: string, socket: string): Promise<void> {
  const { offerSshAgent } = await import('../../platform/ssh-agent.ts');
  // A full disk leaves panes with the socket itself.
  const offer = (overSsh: boolean) => offerSshAgent(link, socket, { overSsh }).catch(() => socket);
  process.env.SSH_AUTH_SOCK = await offer(process.env.SSH_TTY !== undefined);
  setInterval(() => offer(false), SSH_AGENT_LOOK_MS).unref();
}

async function startHere(): Promise<Connection> {
  const paths = instancePaths();
  const { SSH_AUTH_SOCK: socket } = process.env;
  if (socket && socket !== paths.sshAgent && SYSTEM.posix) await shareSshAgent(paths.sshAgent, socket);
  return (
    (await dialLocal(paths, LABEL)) ??
    (await import('../../client/start-local.ts')).awaitServer(paths, LABEL, PACKAGE_ROOT)
  );
}

function checked(connection: Connection): Connection {
  if (connection.welcome.protocol !== PROTOCOL_VERSION) throw incompatible();
  return connection;
}

/** Connects to a server of any version, starting one if need be. */
export const connectToAnyVersion = async (): Promise<Connection> => toOtherHost ?? startHere();

/** To this host's server, whichever the command is for. */
export const connectHere = async (): Promise<Connection> => checked(await startHere());

/** One more try at the command's server, which starts none. */
function redial(): Promise<Connection | null> {
  const reach = toOtherHost && otherHost()?.reach;
  return reach ? dialHost(reach, instancePaths(), LABEL) : dialLocal(instancePaths(), LABEL);
}

/** After a connection was lost. Null if this host's server was stopped. Another host is waited for. */
export async function reconnect(): Promise<Connection | null> {
  if (!toOtherHost) return connectIfRunning();
  for (;;) {
    const connection = await redial();
    if (connection) return connection;
    await sleep(REDIAL_MS);
  }
}

/** Connects only if a server runs, or the keeper is starting one. */
export async function connectIfRunning(): Promise<Connection | null> {
  const paths = instancePaths();
  const connection = toOtherHost ?? (await dialLocal(paths, LABEL));
  if (connection) return connection;
  const { awaitServer, instanceIsHeld } = await import('../../client/start-local.ts');
  return instanceIsHeld(paths) ? awaitServer(paths, LABEL) : null;
}

/** The usual way in: starts the server if need be, and shows its problems. */
export async function connect(): Promise<Connection> {
  const connection = checked(await connectToAnyVersion());
  for (const { message } of connection.welcome.problems) warn(message);
  return connection;
}

/** A client that starts from an open connection, and reconnects. It never starts a server that was stopped. */
export function lastingClient(first: Connection): Client {
  const unused = [first];
  return new Client(
    async () => {
      const connection = unused.pop() ?? (await redial());
      if (!connection) throw disconnected();
      return connection;
    },
    { untrusted: toOtherHost !== undefined },
  );
}

/** Each call is asked again of the next server if this one dies, so all must be safe to make twice. */
export async function connectInsisting(): Promise<Api> {
  const unused = [await connect()];
  return new Redialling(async () => unused.pop() ?? redial()).insisting;
}
