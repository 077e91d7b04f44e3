import { keyOf, mergeHosts, type OfHost } from '../../../client/all-hosts.ts';
import { Client } from '../../../client/client.ts';
import type { Connection } from '../../../client/connection.ts';
import { OtherHosts } from '../../../client/other-hosts.ts';
import { type InboxItem, inboxOrder, needsAttention, paneOf } from '../../../protocol/inbox.ts';
import type { Pane } from '../../../protocol/pane.ts';
import { device, followAppearance } from './device.ts';
import { Store, sameItems, until } from './store.ts';
import { Workbench } from './workbench.ts';

export interface DeskState {
  /** The local one comes first. */
  workbenches: Workbench[];
  current: Workbench;
  /** Of all hosts, in the inbox's order. */
  inbox: OfHost<InboxItem, Workbench>[];
}

/** Long enough for a phone that has just woken to connect again. */
const CATCH_UP_MS = 6000;

/** The window: a workbench for each host, which of them shows, and what they have in common. */
export class Desk {
  readonly local: Workbench;
  readonly state: Store<DeskState>;
  /** Apart from the rest, since panes change often. */
  readonly fleet = new Store<{ panes: OfHost<Pane, Workbench>[] }>({ panes: [] });
  readonly #others: OtherHosts;
  /** Before it is put in order. */
  #inbox: unknown[] = [];

  constructor(
    dial: (host?: string) => Promise<Connection>,
    /** In a popped-out window, its pane. */
    readonly popout: string | null,
    /** Called for each workbench, before it has connected. */
    private readonly equip: (workbench: Workbench) => void,
  ) {
    const client = new Client(() => dial());
    this.local = new Workbench(this, client, null);
    this.state = new Store<DeskState>({ workbenches: [this.local], current: this.local, inbox: [] });
    this.#others = new OtherHosts(client, dial, () => this.#sync());
    client.subscribe(() => {
      followAppearance(this.settings);
      this.#sync();
    });
    equip(this.local);
  }

  get current(): Workbench {
    return this.state.getSnapshot().current;
  }

  get workbenches(): Workbench[] {
    return this.state.getSnapshot().workbenches;
  }

  /** Appearance and notifications are the local host's, whichever host shows. */
  get settings() {
    return this.local.state.settings.user;
  }

  find(host: string | null | undefined): Workbench | undefined {
    return this.workbenches.find((workbench) => workbench.host?.toLowerCase() === host?.toLowerCase());
  }

  /** Resolves once the local host has said which others there are. */
  async arrival(host: string | null | undefined): Promise<Workbench | undefined> {
    const { client } = this.local;
    if (host) await until(client, () => !['connecting', 'offline'].includes(client.getSnapshot().status));
    return this.find(host);
  }

  switchTo(next: Workbench): void {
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
    const item = await until(this.state, find, AbortSignal.timeout(CATCH_UP_MS));
    const { home, inboxOpen } = current.ui.getSnapshot();
    // If the user has gone elsewhere meanwhile, their keys must not follow it.
    if (late && !(current === this.current && (device.getSnapshot().phone ? home : inboxOpen))) return;
    if (item) return item.source.revealItem(item);
    const offline = !this.find(host)?.online;
    current.ui.update({ notice: offline ? `${host ?? 'The server'} is offline.` : 'That is no longer open.' });
  }

  dispose(): void {
    this.#others.close();
    for (const workbench of this.workbenches) workbench.dispose();
  }

  #sync(): void {
    const before = this.workbenches;
    const others = this.#others.all.map(({ host, client }) => {
      const known = before.find((workbench) => workbench.client === client);
      if (known) return known;
      const workbench = new Workbench(this, client, host);
      this.equip(workbench);
      return workbench;
    });
    const workbenches = [this.local, ...others];
    if (!sameItems(before, workbenches)) {
      if (!workbenches.includes(this.current)) this.local.showView(null);
      this.state.update({ workbenches });
      for (const gone of before) if (!workbenches.includes(gone)) gone.dispose();
    }
    const inbox = mergeHosts(workbenches, 'inbox');
    if (!sameItems(inbox, this.#inbox)) {
      this.#inbox = inbox;
      this.state.update({ inbox: inboxOrder(inbox) });
    }
    const panes = mergeHosts(workbenches, 'panes');
    if (!sameItems(panes, this.fleet.getSnapshot().panes)) this.fleet.update({ panes });
  }
}
