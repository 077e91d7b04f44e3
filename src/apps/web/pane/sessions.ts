import type { Client } from '../../../client/client.ts';
import { device } from '../app/device.ts';
import { qualify } from '../app/selectors.ts';
import { KEPT, retain } from './retention.ts';
import { PaneSession } from './session.ts';

/** Hidden terminals grow as their panes print, so their memory is checked by the clock. */
const TRIM_MS = 5000;

/** A session lasts whatever the layout does, until its pane closes or it has been hidden for longer than many others. */
export class PaneSessions {
  /** Of the panes in view, the one that last had the keyboard. */
  lastEntered: string | undefined;

  /** The most recently hidden come last. */
  readonly #sessions = new Map<string, PaneSession>();
  readonly #subscriptions: (() => void)[];
  readonly #trimming = setInterval(() => this.#trim(), TRIM_MS);
  #online = false;

  constructor(private readonly client: Client) {
    this.#subscriptions = [client.subscribe(() => this.#sync()), device.subscribe(() => this.#sync())];
  }

  find(pane: string): PaneSession | undefined {
    return this.#sessions.get(this.#key(pane));
  }

  of(pane: string): PaneSession {
    const session = this.find(pane) ?? new PaneSession(this.client, pane);
    this.#sessions.set(this.#key(pane), session);
    return session;
  }

  /** Puts a session's terminal in the page, and returns how to take it out. */
  show(session: PaneSession, container: HTMLElement): () => void {
    session.show(container);
    return () => {
      session.hide();
      if (this.lastEntered === session.pane) this.lastEntered = undefined;
      const key = this.#key(session.pane);
      if (this.#sessions.get(key) === session && this.#sessions.delete(key)) this.#sessions.set(key, session);
    };
  }

  /** Fetches a picture of a pane that has not been shown, so that its first frame is not blank. */
  prime(pane: string): void {
    const room = this.#sessions.size < KEPT.screens;
    if (room && !this.find(pane) && this.client.getSnapshot().state.panes[pane]) this.of(pane).prime();
  }

  dispose(): void {
    clearInterval(this.#trimming);
    for (const unsubscribe of this.#subscriptions) unsubscribe();
    for (const session of this.#sessions.values()) session.dispose();
    this.#sessions.clear();
  }

  #key(pane: string): string {
    return qualify(this.client.getSnapshot().host, pane);
  }

  #trim(): void {
    const hidden = [...this.#sessions].filter(([, { shown }]) => !shown).reverse();
    const fates = retain(hidden.map(([, { screen }]) => screen.cells));
    for (const [index, [key, session]] of hidden.entries()) {
      if (fates[index] === 'screen') session.rest();
      if (fates[index] === 'nothing' && this.#sessions.delete(key)) session.dispose();
    }
  }

  #sync(): void {
    const { status, state } = this.client.getSnapshot();
    const reconnected = status === 'online' && !this.#online;
    this.#online = status === 'online';
    for (const [key, session] of this.#sessions) {
      if (key === this.#key(session.pane) && state.panes[session.pane]) {
        session.sync(reconnected);
      } else {
        session.dispose();
        this.#sessions.delete(key);
      }
    }
  }
}
