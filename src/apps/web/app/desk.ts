import { Client } from '../../../client/client.ts';
import type { Connection } from '../../../client/connection.ts';
import { OtherHosts } from '../../../client/other-hosts.ts';
import { type InboxItem, inboxOrder, needsAttention, paneOf } from '../../../protocol/inbox.ts';
import type { Pane } from '../../../protocol/pane.ts';
import { device, followAppearance } from './device.ts';
import { keyOf } from './keys.ts';
import { Store, sameItems, until } from './store.ts';
import { Workbench } from './workbench.ts';

/** A record, with the workbench of its host and a key that is unique in the window. */
export type Placed<Record> = Record & { key: string; workbench: Workbench };

export interface DeskState {
  /** The local one comes first. */
  workbenches: Workbench[];
  current: Workbench;
  /** Of all hosts, in the inbox's order. */
  inbox: Placed<InboxItem>[];
}

/** Long enough for a phone that has just woken to connect again. */
const CATCH_UP_MS = 6000;

/** The window: a workbench for each host, which of them shows, and what they have in common. */
export class Desk {
  readonly local: Workbench;
  readonly state: Store<DeskState>;
  /** Apart from the rest, since panes change often. */
  readonly fleet = new Store<{ panes: Placed<Pane>[] }>({ panes: [] });
  readonly #others: OtherHosts;
  /** So that the tile or the card of an unchanged record is not rendered again. */
  readonly #placed = new WeakMap<object, Placed<InboxItem | Pane>>();
  #gathered = { inbox: [] as unknown[], panes: [] as unknown[] };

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
    const here = items.findIndex(({ workbench, pane }) => pane && workbench.sessions.find(pane)?.screen.focused);
    const item = items[(here + 1) % items.length];
    const pane = item && paneOf(item, item.workbench.state.panes);
    if (pane) item.workbench.reveal(pane);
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
    if (item) return item.workbench.revealItem(item);
    const offline = this.find(host)?.client.getSnapshot().status !== 'online';
    current.ui.update({ notice: offline ? `${host ?? 'The server'} is offline.` : 'That is no longer open.' });
  }

  dispose(): void {
    this.#others.close();
    for (const workbench of this.workbenches) workbench.dispose();
  }

  #sync(): void {
    const before = this.workbenches;
    const others = this.#others.all.map(({ name, client }) => {
      const known = before.find((workbench) => workbench.client === client);
      if (known) return known;
      const workbench = new Workbench(this, client, name);
      this.equip(workbench);
      return workbench;
    });
    const workbenches = [this.local, ...others];
    if (!sameItems(before, workbenches)) {
      if (!workbenches.includes(this.current)) this.local.showView(null);
      this.state.update({ workbenches });
      for (const gone of before) if (!workbenches.includes(gone)) gone.dispose();
    }
    const inbox = this.#gather('inbox');
    const panes = this.#gather('panes');
    if (inbox) this.state.update({ inbox: inboxOrder(inbox as Placed<InboxItem>[]) });
    if (panes) this.fleet.update({ panes: panes as Placed<Pane>[] });
  }

  /** Null if nothing of it has changed. */
  #gather(collection: 'inbox' | 'panes'): Placed<InboxItem | Pane>[] | null {
    const sources = this.workbenches.map(({ state }) => state[collection]);
    if (sameItems(sources, this.#gathered[collection])) return null;
    this.#gathered[collection] = sources;
    return this.workbenches.flatMap((workbench) =>
      Object.values<InboxItem | Pane>(workbench.state[collection]).map((record) => {
        const placed = this.#placed.get(record) ?? { ...record, workbench, key: workbench.key(record.id) };
        this.#placed.set(record, placed);
        return placed;
      }),
    );
  }
}
