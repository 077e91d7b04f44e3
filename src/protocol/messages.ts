import type { ErrorCode } from './errors.ts';
import type { InputModes } from './input-modes.ts';
import type { Size } from './pane.ts';
import type { Change, Problem, State } from './state.ts';

/** Raised when a client and a server of different versions could misread each other. */
export const PROTOCOL_VERSION = 1;

/** A client acknowledges output in steps of this many bytes, once it has shown them. */
export const ACK_STEP = 16 * 1024;

/** The WebSocket subprotocol. The credential travels as a second one, since a browser can set no header. */
export const WEB_SUBPROTOCOL = 'paddock';

/** Holds a pane's credential, in that pane's environment. */
export const CREDENTIAL_VARIABLE = 'PADDOCK_CREDENTIAL';

export type ClientMessage =
  /** `label` names the client to others, as in "held by a browser". `credential` is a pane's. */
  | { type: 'hello'; protocol: number; label: string; credential?: string | undefined }
  | { type: 'call'; id: number; path: readonly string[]; input?: unknown }
  /** Asks for the state, and for its changes from then on. */
  | { type: 'watch' }
  | { type: 'ping' }
  | { type: 'ack'; view: number; bytes: number };

export interface Welcome {
  type: 'welcome';
  protocol: number;
  version: string;
  /** Names this connection in a pane's `control`. */
  client: string;
  /** Names this host, for good. Ids are unique only within one host. */
  host: string;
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
  | { type: 'pong' }
  | { type: 'result'; id: number; output?: unknown }
  | { type: 'error'; id: number; code: ErrorCode; message: string }
  | { type: 'state'; state: State }
  | { type: 'changes'; changes: Change[] }
  | { type: 'view'; view: number; event: ViewEvent };

/** Stands for the `bytes` of a result, which travel after its JSON. */
export const ATTACHED = 'attached';
