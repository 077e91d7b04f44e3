import { keyOf, mergeHosts, type OfHost } from '../../../client/all-hosts.ts';
import { Client } from '../../../client/client.ts';
import type { Connection } from '../../../client/connection.ts';
import { OtherHosts } from '../../../client/other-hosts.ts';
import { type InboxItem, inboxOrder, needsAttention, paneOf } from '../../../protocol/inbox.ts';
import type { Pane } from '../../../protocol/pane.ts';
import { device, followAppearance } from './device.ts';
import { HostSession } from './host-session.ts';
import { Store, sameItems, until } from './store.ts';

export interface AppWindowState {
  /** The local one comes first. */
  hostSessions: HostSession[];
  current: HostSession;
  /** Of all hosts, in the inbox's order. */
  inbox: OfHost<InboxItem, HostSession>[];
}

/** Long enough for a phone that has just woken to connect again. */
const RECONNECT_MS = 6000;

/** The window: a session for each host, which of them shows, and what they have in common. */
export class AppWindow {
  readonly local: HostSession;
  readonly state: Store<AppWindowState>;
  /** Apart from the rest, since panes change often. */
  readonly fleet = new Store<{ panes: OfHost<Pane, HostSession>[] }>({ panes: [] });
  /** Counts the changes of all hosts, for what is merged only while it shows. */
  readonly changes = new Store({ count: 0 });
  readonly #others: OtherHosts;
  /** Before it is put in order. */
  #inbox: unknown[] = [];

  constructor(
    dial: (host?: string) => Promise<Connection>,
    /** In a popped-out window, its pane. */
    readonly popout: string | null,
    /** Called for each host, before it has connected. */
    private readonly setUp: (hostSession: HostSession) => void,
  ) {
    const client = new Client(() => dial());
    this.local = new HostSession(this, client, null);
    this.state = new Store<AppWindowState>({ hostSessions: [this.local], current: this.local, inbox: [] });
    this.#others = new OtherHosts(client, dial, () => this.#sync());
    client.subscribe(() => {
      followAppearance(this.settings);
      this.#sync();
    });
    setUp(this.local);
  }

  get current(): HostSession {
    return this.state.getSnapshot().current;
  }

  get hostSessions(): HostSession[] {
    return this.state.getSnapshot().hostSessions;
  }

  /** Appearance and notifications are the local host's, whichever host shows. */
  get settings() {
    return this.local.state.settings.user;
  }

  find(host: string | null | undefined): HostSession | undefined {
    return this.hostSessions.find((hostSession) => hostSession.host?.toLowerCase() === host?.toLowerCase());
  }

  /** Resolves once the local host has said which others there are. */
  async findOnceListed(host: string | null | undefined): Promise<HostSession | undefined> {
    const { client } = this.local;
    if (host) await until(client, () => !['connecting', 'offline'].includes(client.getSnapshot().status));
    return this.find(host);
  }

  switchTo(next: HostSession): void {
    const { current } = this;
    if (next === current) return;
    const { inboxOpen, home } = current.ui.getSnapshot();
    current.ui.update({ view: null, revealing: null, zoomed: false });
    next.ui.update({ inboxOpen, home });
    this.state.update({ current: next });
  }

  /** Goes to the top of the inbox or, from a pane that is in the inbox and has the keyboard, to the next one. */
  revealWaiting(): void {
    const items = this.state.getSnapshot().inbox.filter(needsAttention);
    const here = items.findIndex(({ source, pane }) => pane && source.sessions.find(pane)?.screen.focused);
    const item = items[(here + 1) % items.length];
    const pane = item && paneOf(item, item.source.state.panes);
    if (pane) item.source.reveal(pane);
    else this.current.showInbox(true);
  }

  /** Follows a notification. A page that has slept may not have heard of the item yet, so the inbox shows meanwhile. */
  async openRequest(host: string | null, id: string): Promise<void> {
    const find = () => this.state.getSnapshot().inbox.find(({ key }) => key === keyOf(host, id));
    const late = !find();
    if (late) this.current.showInbox(true);
    const { current } = this;
    const item = await until(this.state, find, AbortSignal.timeout(RECONNECT_MS));
    const { home, inboxOpen } = current.ui.getSnapshot();
    // If the user has gone elsewhere meanwhile, their keys must not follow it.
    if (late && !(current === this.current && (device.getSnapshot().phone ? home : inboxOpen))) return;
    if (item) return item.source.revealItem(item);
    const offline = !this.find(host)?.online;
    current.ui.update({ notice: offline ? `${host ?? 'The server'} is offline.` : 'That is no longer open.' });
  }

  dispose(): void {
    this.#others.close();
    for (const hostSession of this.hostSessions) hostSession.dispose();
  }

  #sync(): void {
    const before = this.hostSessions;
    const others = this.#others.all.map(({ host, client }) => {
      const known = before.find((hostSession) => hostSession.client === client);
      if (known) return known;
      const hostSession = new HostSession(this, client, host);
      this.setUp(hostSession);
      return hostSession;
    });
    const hostSessions = [this.local, ...others];
    if (!sameItems(before, hostSessions)) {
      if (!hostSessions.includes(this.current)) this.local.showView(null);
      this.state.update({ hostSessions });
      for (const gone of before) if (!hostSessions.includes(gone)) gone.dispose();
    }
    const inbox = mergeHosts(hostSessions, 'inbox');
    if (!sameItems(inbox, this.#inbox)) {
      this.#inbox = inbox;
      this.state.update({ inbox: inboxOrder(inbox) });
    }
    const panes = mergeHosts(hostSessions, 'panes');
    if (!sameItems(panes, this.fleet.getSnapshot().panes)) this.fleet.update({ panes });
    this.changes.update({ count: this.changes.getSnapshot().count + 1 });
  }
}
