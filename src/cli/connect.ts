import { Client } from '../client/client.ts';
import { type Connection, disconnected } from '../client/connection.ts';
import { dialLocal } from '../client/local.ts';
import { instancePaths } from '../platform/paths.ts';
import { PaddockError } from '../protocol/errors.ts';
import { PROTOCOL_VERSION } from '../protocol/messages.ts';
import { warn } from './output.ts';
import { PACKAGE_ROOT } from './package.ts';

const LABEL = `a terminal (pid ${process.pid})`;

export const incompatible = () =>
  new PaddockError(
    'incompatible',
    'The server runs a version of Paddock that this command cannot talk to. `paddock server restart` moves it to this one, and keeps every pane.',
  );

/** Connects to a server of any version, starting one if need be. */
export async function connectToAnyVersion(): Promise<Connection> {
  const paths = instancePaths();
  return (
    (await dialLocal(paths, LABEL)) ??
    (await import('../client/start-local.ts')).awaitServer(paths, LABEL, PACKAGE_ROOT)
  );
}

/** Connects only if a server runs, or the keeper is starting one. */
export async function connectIfRunning(): Promise<Connection | null> {
  const paths = instancePaths();
  const connection = await dialLocal(paths, LABEL);
  if (connection) return connection;
  const { awaitServer, instanceIsHeld } = await import('../client/start-local.ts');
  return instanceIsHeld(paths) ? awaitServer(paths, LABEL) : null;
}

/** The usual way in: starts the server if need be, and shows its problems. */
export async function connect(): Promise<Connection> {
  const connection = await connectToAnyVersion();
  if (connection.welcome.protocol !== PROTOCOL_VERSION) throw incompatible();
  for (const { message } of connection.welcome.problems) warn(message);
  return connection;
}

/** A client that starts from an open connection, and reconnects. It never starts a server that was stopped. */
export function lastingClient(first: Connection): Client {
  const unused = [first];
  return new Client(async () => {
    const connection = unused.pop() ?? (await dialLocal(instancePaths(), LABEL));
    if (!connection) throw disconnected();
    return connection;
  });
}
