import type { ErrorCode } from './errors.ts';
import type { InputModes } from './input-modes.ts';
import type { Size } from './pane.ts';
import type { Change, Problem, State } from './state.ts';

/** Raised when a client and a server of different versions could misread each other. */
export const PROTOCOL_VERSION = 2;

/** A client acknowledges output in steps of this many bytes, once it has shown them. */
export const ACK_STEP = 16 * 1024;

/** The WebSocket subprotocol. The credential travels as a second one, since a browser can set no header. */
export const WEB_SUBPROTOCOL = 'paddock';

/** Holds a pane's credential, in that pane's environment. */
export const CREDENTIAL_VARIABLE = 'PADDOCK_CREDENTIAL';

/** Between distant ends, something is heard at least this often. It keeps proxies from closing a quiet connection. */
export const HEARTBEAT_MS = 20_000;

export interface Greeting {
  /** A pane's. */
  credential?: string | undefined;
  /** The name of another host, to which the server then joins this link. */
  host?: string | undefined;
  /** The client's clock. Only one on another machine gives it. */
  at?: number | undefined;
  /** Asks for less than the link allows, for a caller that only the host it is on could tell from the user. */
  limit?: 'observe' | 'agent' | undefined;
}

/** `label` names the client to others, as in "held by a browser". */
export type Hello = { type: 'hello'; protocol: number; label: string } & Greeting;

export type ClientMessage =
  | Hello
  /** The client's clock, by which input that was held up on its way is known. */
  | { type: 'clock'; at: number }
  | { type: 'call'; id: number; path: readonly string[]; input?: unknown }
  /** Asks for the state, and for its changes from then on. */
  | { type: 'watch' }
  | { type: 'ping' | 'pong' }
  | { type: 'ack'; view: number; bytes: number };

export interface Welcome {
  type: 'welcome';
  protocol: number;
  version: string;
  /** Names this connection in a pane's `control`. */
  client: string;
  /** Names this host, for good. Ids are unique only within one host. */
  host: string;
  /** The user's home directory there. */
  home: string;
  /** Whether this connection may only look. */
  observing: boolean;
  problems: Problem[];
}

export type ViewEvent =
  /** The pane has this size, and the output that follows paints it afresh. */
  | { type: 'reset'; size: Size }
  /** The output since `reset` was the whole picture; what follows is live. */
  | { type: 'live' }
  /** For a view of rows, whose output carries no modes. */
  | { type: 'modes'; modes: InputModes }
  /** For a view of rows: the output that follows is for the viewport with this `placement`. */
  | { type: 'placed'; placement: number }
  /** For a view of rows that is smaller than its pane: the cell of the pane that is now at its top left. */
  | { type: 'origin'; x: number; y: number }
  /** Sent only to the client in control. */
  | { type: 'clipboard'; text: string }
  | { type: 'bell' }
  | { type: 'input-refused'; message: string }
  | { type: 'closed' };

export type ServerMessage =
  | Welcome
  | { type: 'ping' | 'pong' }
  | { type: 'result'; id: number; output?: unknown }
  | { type: 'error'; id: number; code: ErrorCode; message: string }
  | { type: 'state'; state: State }
  | { type: 'changes'; changes: Change[] }
  | { type: 'view'; view: number; event: ViewEvent };

/** Stands for the `bytes` of a result, which travel after its JSON. */
export const ATTACHED = 'attached';
