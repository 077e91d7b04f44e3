import type { Environment } from '../../platform/programs.ts';
import type { Link } from '../../protocol/frames.ts';
import type { Host, HostQuestion, LastKnown } from '../../protocol/host.ts';

/** What is stored of a host. */
export interface HostRecord extends Pick<Host, 'name' | 'kind' | 'target' | 'id' | 'version' | 'agents' | 'workspace'> {
  /** Names its folder, since a socket's path must be short. */
  key: string;
  sshConfig?: string | undefined;
  /** For a served host: this server's credential there, and the certificates that it trusts for it. */
  credential?: string;
  ca?: string | undefined;
  known: LastKnown | null;
}

/** A frame of state or of a file's content is at most this. */
export const MAX_HOST_FRAME = 256 * 2 ** 20;

/** Trying again would not help, or would get the user locked out. */
export class NeedsUser extends Error {}

export class NotInstalled extends Error {}

export interface Asking {
  /** Null if the user cancels. */
  ask(question: Omit<HostQuestion, 'id'>, withdrawn: AbortSignal): Promise<string | null>;
  env(): Promise<Environment>;
}

/** `revive` leaves a server that the user has stopped as it is. */
export type Start = 'start' | 'revive' | 'restart';

/** One way to reach a host's server. */
export interface Route {
  /** A socket of this host that leads there. */
  readonly socket: string | null;
  /** Connects, unless it is. It says whether this is a new connection, and so perhaps to a machine that has restarted. */
  open(): Promise<boolean>;
  /** Starts the server there, and says whether one runs. Without this, it has to be running. */
  start?(how: Start): Promise<boolean>;
  link(): Promise<Link>;
  /** Why the connection ended, if it has. */
  readonly failure: string | null;
  close(): Promise<void>;
}
