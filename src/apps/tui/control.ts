import type { Client } from '../../client/client.ts';
import type { TuiReport } from '../../protocol/contract/views.ts';
import { hasCode } from '../../protocol/errors.ts';

export type ControlState = TuiReport['control'];

/** A server that has not answered by now may or may not have given control. */
const ANSWER_MS = 3000;

export interface ControlListener {
  changed(): void;
  refused(error: unknown): void;
  /** `by` is the label of whoever has it now. */
  taken(pane: string, by: string): void;
}

/** This client's control of one pane at a time. It is asked for again after a reconnect, but never taken back by force. */
export class Control {
  state: ControlState = 'OBSERVE';
  /** The pane that it holds or wants. */
  pane: string | null = null;
  #request: NodeJS.Timeout | undefined;

  constructor(
    private readonly client: Client,
    private readonly listener: ControlListener,
  ) {
    client.subscribe(() => this.#follow());
  }

  get ready(): boolean {
    return this.state === 'CONTROL READY';
  }

  /** For control that the connection already holds. */
  adopt(pane: string): void {
    this.pane = pane;
    this.state = 'CONTROL READY';
    this.#follow();
  }

  /** With `take`, even from a client that is using it. */
  request(pane: string, take = false): void {
    if (pane === this.pane && this.ready) return;
    if (pane !== this.pane) this.release();
    this.pane = pane;
    this.#become('REQUESTING CONTROL');
    const request = setTimeout(() => {
      this.state = 'CONTROL UNKNOWN';
      this.listener.changed();
    }, ANSWER_MS);
    this.#request = request;
    this.client.api.panes.takeControl({ pane, take }).then(
      () => {
        if (this.#request !== request) return;
        this.#become('CONTROL READY');
        this.#follow();
      },
      (error) => {
        if (this.#request !== request) return;
        if (hasCode(error, 'disconnected')) return this.#become('CONTROL UNKNOWN');
        this.#observe();
        this.listener.refused(error);
      },
    );
  }

  /** Input is off at once, whenever the server hears of it. */
  release(): void {
    if (this.pane === null) return;
    this.client.api.panes.releaseControl({ pane: this.pane }).catch(() => {});
    this.#observe();
  }

  #follow(): void {
    const { pane, client } = this;
    if (pane === null) return;
    const { status, state } = client.getSnapshot();
    if (status !== 'online') this.#become('CONTROL UNKNOWN');
    else if (!state.panes[pane]) this.#observe();
    else if (this.state === 'CONTROL UNKNOWN' && !this.#request) this.request(pane);
    else if (this.ready && !client.controls(pane)) {
      this.#observe();
      this.listener.taken(pane, state.panes[pane].control?.label ?? 'a script');
    }
  }

  #observe(): void {
    this.pane = null;
    this.#become('OBSERVE');
  }

  /** Any request that is still open no longer counts. */
  #become(state: ControlState): void {
    clearTimeout(this.#request);
    this.#request = undefined;
    this.state = state;
    this.listener.changed();
  }
}
