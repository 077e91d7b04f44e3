// What `import … from 'paddock'` gives.

import { dirname } from 'node:path';
import { instancePaths } from '../platform/paths.ts';
import type { Reach } from '../protocol/contract/hosts.ts';
import type { Api } from '../protocol/contract/index.ts';
import { PaddockError } from '../protocol/errors.ts';
import type { StateEvent } from '../protocol/events.ts';
import { THIS_HOST } from '../protocol/host.ts';
import { Client } from './client.ts';
import { apiOver, type Connection, disconnected } from './connection.ts';
import { eventsOf } from './events.ts';
import { dialLocal } from './local.ts';
import { dialHost } from './reach.ts';
import { Redialling } from './redialling.ts';

export type { ErrorCode } from '../protocol/errors.ts';
export type { Grants, Group, Load } from '../protocol/group.ts';
export type { InboxItem } from '../protocol/inbox.ts';
export type { Envelope, Mail } from '../protocol/mail.ts';
export type { AgentState, Pane } from '../protocol/pane.ts';
export type { Workspace } from '../protocol/state.ts';
export type { Task } from '../protocol/task.ts';
export { PaddockError, type StateEvent };

type WithText<Input> = { [Field in keyof Input]: Field extends 'bytes' ? Input[Field] | string : Input[Field] };

type Procedure<Call> = Call extends (input: infer Input, ...rest: never[]) => Promise<infer Output>
  ? Record<never, never> extends Input
    ? (input?: Input) => Promise<Output>
    : (input: WithText<Input>) => Promise<Output>
  : never;

/** The server's API. `bytes` may be a string, and an input with no required field may be left out. */
export type PaddockApi = { [Area in keyof Api]: { [Name in keyof Api[Area]]: Procedure<Api[Area][Name]> } };

export interface ConnectOptions {
  /** The name of another host, from `paddock host ls`. Paths are then that host's, and no `env` is sent. */
  host?: string;
  /** Names this script to others, as in "held by the nightly run". */
  label?: string;
  /** With false, connecting fails if no server runs. */
  start?: boolean;
}

export interface Paddock {
  /** A call that the server dies under fails with `disconnected`, and may have run. Later calls reach the next server. */
  readonly api: PaddockApi;
  /** Calls `ask` again whenever it fails with `disconnected`. It is for waits, and whatever else is safe to do twice. */
  insist<T>(ask: () => Promise<T>): Promise<T>;
  /** Every record as `added`, then each change, across restarts of the server. `close()` or the signal ends it. */
  events(options?: { signal?: AbortSignal }): AsyncIterable<StateEvent>;
  /** Ends calls and event streams, so that the script can exit. Panes keep running. */
  close(): Promise<void>;
}

/** The bundle lies directly in the package's `dist`. */
const PACKAGE_ROOT = dirname(import.meta.dirname);

function acceptingText(api: Api): PaddockApi {
  const procedures = api as unknown as Record<string, Record<string, (input: unknown) => Promise<unknown>>>;
  return apiOver(async ([area = '', name = ''], input = {}) => {
    const { bytes } = input as { bytes?: unknown };
    const encoded = typeof bytes === 'string' ? { ...(input as object), bytes: Buffer.from(bytes) } : input;
    return procedures[area]?.[name]?.(encoded);
  }) as unknown as PaddockApi;
}

/** `dial` gives null while no server is listening. */
function paddockOver(dial: () => Promise<Connection | null>): Paddock {
  const closing = new AbortController();
  const calls = new Redialling(async () => {
    if (closing.signal.aborted) throw new PaddockError('refused', 'This client has been closed.');
    return dial();
  });
  const follow = () => new Client(async () => (await dial()) ?? Promise.reject(disconnected()));
  return {
    api: acceptingText(calls.api),
    insist: (ask) => calls.insist(() => ask()),
    async *events({ signal } = {}) {
      yield* eventsOf(follow(), AbortSignal.any([closing.signal, ...(signal ? [signal] : [])]));
    },
    close() {
      closing.abort();
      return calls.close();
    },
  };
}

async function ensureServer(label: string, start: boolean): Promise<void> {
  const paths = instancePaths();
  const running = await dialLocal(paths, label);
  if (running) return running.close();
  const { awaitServer, instanceIsHeld } = await import('./start-local.ts');
  if (!start && !instanceIsHeld(paths)) throw new PaddockError('refused', "Paddock's server is not running.");
  (await awaitServer(paths, label, start ? PACKAGE_ROOT : undefined)).close();
}

async function reachFrom({ api, close }: Paddock, name: string): Promise<Reach> {
  try {
    const { kind } = await api.hosts.connect({ name });
    if (kind === 'plain') throw new PaddockError('refused', `${name} is a plain host, with no server of its own.`);
    return await api.hosts.reach({ name });
  } finally {
    await close();
  }
}

/** Connects to the server that the CLI would use, and starts it if need be. One that is later stopped stays so. */
export async function connect(options: ConnectOptions = {}): Promise<Paddock> {
  const { label = `a script (pid ${process.pid})`, start = true, host = THIS_HOST } = options;
  const paths = instancePaths();
  await ensureServer(label, start);
  const here = paddockOver(() => dialLocal(paths, label));
  const reach = host.toLowerCase() === THIS_HOST ? undefined : await reachFrom(here, host);
  const paddock = reach ? paddockOver(() => dialHost(reach, paths, label)) : here;
  // A server of another version is refused here, and not in the middle of the script.
  await paddock.insist(() => paddock.api.server.status());
  return paddock;
}
