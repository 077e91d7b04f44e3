import type { Viewport } from '../protocol/contract/views.ts';
import { hasCode, PaddockError } from '../protocol/errors.ts';
import { FrameKind } from '../protocol/frames.ts';
import { LIMITS, PASTE_TOO_LARGE } from '../protocol/limits.ts';
import { ACK_STEP, type ViewEvent } from '../protocol/messages.ts';
import type { Connection } from './connection.ts';

export interface ViewHandlers {
  /** Call `shown` once the bytes are parsed or written out: the server sends no faster than that. */
  output(bytes: Uint8Array, shown: () => void): void;
  event(event: ViewEvent): void;
}

interface ViewOwner {
  controls(pane: string): boolean;
  forget(view: View): void;
}

/** A window on one pane. It opens again by itself after a reconnect, and then starts with a `reset`. */
export class View {
  #connection: Connection | undefined;
  #unacknowledged = 0;
  #opening: Promise<void> | undefined;

  constructor(
    readonly id: number,
    readonly pane: string,
    private viewport: Viewport,
    readonly handlers: ViewHandlers,
    private readonly owner: ViewOwner,
  ) {}

  /** Until the server has opened it. Input could overtake that call, and the server would drop it. */
  get opening(): Promise<void> | undefined {
    return this.#opening;
  }

  update(viewport: Partial<Viewport>): void {
    this.viewport = { ...this.viewport, ...viewport };
    this.#settle(this.#connection?.api.views.update({ view: this.id, viewport: this.viewport }));
  }

  /** Types into the pane. Without confirmed control the bytes are dropped, never queued, and this returns false. */
  write(bytes: Uint8Array): boolean {
    return this.#input(FrameKind.input, bytes);
  }

  /** Like `write`, but the server makes one paste of it, bracketed if the program asked for that. */
  paste(bytes: Uint8Array): boolean {
    if (bytes.length > LIMITS.pasteBytes) throw new PaddockError('limit', PASTE_TOO_LARGE);
    return this.#input(FrameKind.paste, bytes);
  }

  close(): void {
    this.#settle(this.#connection?.api.views.close({ view: this.id }));
    this.#connection = undefined;
    this.owner.forget(this);
  }

  /** For the client: the connection to use from now on, if any. */
  connect(connection: Connection | undefined): void {
    this.#connection = connection;
    this.#unacknowledged = 0;
    this.#opening = connection?.api.views
      .open({ view: this.id, pane: this.pane, viewport: this.viewport })
      .finally(() => {
        if (connection === this.#connection) this.#opening = undefined;
      });
    this.#settle(this.#opening);
  }

  /** For the client: output has arrived. */
  receive(bytes: Uint8Array): void {
    const connection = this.#connection;
    const { length } = bytes;
    this.handlers.output(bytes, () => {
      if (connection !== this.#connection) return;
      this.#unacknowledged += length;
      if (this.#unacknowledged < ACK_STEP) return;
      connection?.send({ type: 'ack', view: this.id, bytes: this.#unacknowledged });
      this.#unacknowledged = 0;
    });
  }

  #input(kind: FrameKind, body: Uint8Array): boolean {
    if (!this.#connection || !this.owner.controls(this.pane)) return false;
    this.#connection.tellTime();
    this.#connection.link.send({ kind, number: this.id, body });
    this.#connection.expectLife();
    return true;
  }

  #settle(call: Promise<void> | undefined): void {
    call?.catch((error) => {
      if (hasCode(error, 'not-found')) this.handlers.event({ type: 'closed' });
      else if (!hasCode(error, 'disconnected')) throw error;
    });
  }
}
