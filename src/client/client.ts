import type { Viewport } from '../protocol/contract/views.ts';
import { hasCode, PaddockError } from '../protocol/errors.ts';
import { PROTOCOL_VERSION, type ServerMessage } from '../protocol/messages.ts';
import { applyChanges, EMPTY_STATE, type State } from '../protocol/state.ts';
import { apiOver, type Connection } from './connection.ts';
import { View, type ViewHandlers } from './view.ts';

/** A killed server is back in a fraction of a second, so the first retries are quick. */
const RETRY_MS = { first: 40, growth: 1.4, longest: 2000 };

/** `unauthorized` and `incompatible` are final: retrying cannot help. */
export type ClientStatus = 'connecting' | 'online' | 'offline' | 'unauthorized' | 'incompatible';

export interface ClientSnapshot {
  status: ClientStatus;
  /** While offline, the last state that was known. */
  state: State;
  /** The id of the host, which qualifies every id in `state`. */
  host: string | null;
  /** Whether this client may only look. */
  observing: boolean;
}

/** A lasting client of one host: it reconnects, mirrors the state, and keeps its views open. */
export class Client {
  /** Calls fail with `disconnected` while offline, and are never repeated. */
  readonly api = apiOver((path, input) =>
    this.#connection
      ? this.#connection.call(path, input)
      : Promise.reject(new PaddockError('disconnected', 'Not connected to the server.')),
  );

  #snapshot: ClientSnapshot = { status: 'connecting', state: EMPTY_STATE, host: null, observing: false };
  #connection: Connection | undefined;
  #retry: ReturnType<typeof setTimeout> | undefined;
  #closed = false;
  #nextView = 0;
  readonly #views = new Map<number, View>();
  readonly #listeners = new Set<() => void>();

  constructor(
    private readonly dial: () => Promise<Connection>,
    /** `untrusted` is for another host, whose records are checked before they are mirrored. */
    private readonly options: { untrusted?: boolean } = {},
  ) {
    void this.#connect(RETRY_MS.first);
  }

  get online(): boolean {
    return this.#snapshot.status === 'online';
  }

  get isUntrusted(): boolean {
    return this.options.untrusted === true;
  }

  /** A new object after each change, and the same one otherwise. */
  readonly getSnapshot = (): ClientSnapshot => this.#snapshot;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  /** Whether the server has confirmed that this client holds control of the pane. Control ends with a connection. */
  controls(pane: string): boolean {
    const holder = this.#snapshot.state.panes[pane]?.control;
    return holder != null && holder.client === this.#connection?.welcome.client;
  }

  openView(pane: string, viewport: Viewport, handlers: ViewHandlers): View {
    const view = new View(this.#nextView++, pane, viewport, handlers, {
      controls: (id) => this.controls(id),
      forget: ({ id }) => this.#views.delete(id),
    });
    this.#views.set(view.id, view);
    view.connect(this.#connection);
    return view;
  }

  /** For a client that has never been online: what another knew of its host. */
  assume(host: string, known: Partial<State>): void {
    if (this.#snapshot.host === null) this.#update({ host, state: { ...EMPTY_STATE, ...known } });
  }

  /** Tries again now, if it is waiting to. */
  retry(): void {
    if (!this.#retry) return;
    clearTimeout(this.#retry);
    void this.#connect(RETRY_MS.first);
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#retry);
    this.#retry = undefined;
    this.#connection?.close();
  }

  async #connect(retryMs: number): Promise<void> {
    this.#retry = undefined;
    try {
      const checks = this.options.untrusted ? await import('../protocol/untrusted-state.ts') : undefined;
      this.#adopt(await this.dial(), checks?.checkMessage);
    } catch (error) {
      if (hasCode(error, 'unauthorized')) this.#update({ status: 'unauthorized' });
      else if (hasCode(error, 'incompatible')) this.#update({ status: 'incompatible' });
      else this.#reconnect(Math.min(retryMs * RETRY_MS.growth, RETRY_MS.longest));
    }
  }

  #reconnect(retryMs: number): void {
    if (this.#closed) return;
    if (this.#snapshot.status !== 'offline') this.#update({ status: 'offline' });
    this.#retry = setTimeout(() => this.#connect(retryMs), retryMs);
  }

  #adopt(connection: Connection, check = (message: ServerMessage) => message): void {
    if (this.#closed || connection.welcome.protocol !== PROTOCOL_VERSION) {
      connection.close();
      throw new PaddockError('incompatible', 'The server runs another version of Paddock.');
    }
    connection.onMessage = (message) => this.#receive(check(message), connection);
    connection.onOutput = (view, bytes) => this.#views.get(view)?.receive(bytes);
    connection.onClose = () => {
      this.#use(undefined);
      this.#reconnect(RETRY_MS.first);
    };
    connection.send({ type: 'watch' });
    this.#use(connection);
  }

  #use(connection: Connection | undefined): void {
    this.#connection = connection;
    for (const view of this.#views.values()) view.connect(connection);
  }

  #receive(message: ServerMessage, { welcome }: Connection): void {
    if (message.type === 'state')
      this.#update({ status: 'online', state: message.state, host: welcome.host, observing: welcome.observing });
    else if (message.type === 'changes') this.#update({ state: applyChanges(this.#snapshot.state, message.changes) });
    else if (message.type === 'view') this.#views.get(message.view)?.handlers.event(message.event);
  }

  #update(change: Partial<ClientSnapshot>): void {
    this.#snapshot = { ...this.#snapshot, ...change };
    for (const listener of this.#listeners) listener();
  }
}
