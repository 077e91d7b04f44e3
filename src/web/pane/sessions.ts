import type { Client } from '../../client/client.ts';
import { device } from '../app/device.ts';
import { qualify } from '../app/selectors.ts';
import { PaneSession } from './session.ts';

/** A session lasts from when its pane is first shown until the pane closes, whatever the layout does meanwhile. */
export class PaneSessions {
  readonly #sessions = new Map<string, PaneSession>();
  readonly #subscriptions: (() => void)[];
  #online = false;

  constructor(private readonly client: Client) {
    this.#subscriptions = [client.subscribe(() => this.#sync()), device.subscribe(() => this.#sync())];
  }

  of(pane: string): PaneSession {
    const key = qualify(this.client.getSnapshot().host, pane);
    const session = this.#sessions.get(key) ?? new PaneSession(this.client, pane);
    this.#sessions.set(key, session);
    return session;
  }

  dispose(): void {
    for (const unsubscribe of this.#subscriptions) unsubscribe();
    for (const session of this.#sessions.values()) session.dispose();
    this.#sessions.clear();
  }

  #sync(): void {
    const { host, status, state } = this.client.getSnapshot();
    const reconnected = status === 'online' && !this.#online;
    this.#online = status === 'online';
    for (const [key, session] of this.#sessions) {
      if (key === qualify(host, session.pane) && state.panes[session.pane]) {
        session.sync(reconnected);
      } else {
        session.dispose();
        this.#sessions.delete(key);
      }
    }
  }
}
