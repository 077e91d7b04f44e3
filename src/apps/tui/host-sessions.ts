import { mergedState, splitKey } from '../../client/all-hosts.ts';
import type { Client } from '../../client/client.ts';
import type { HostClient } from '../../client/other-hosts.ts';
import type { Api } from '../../protocol/contract/index.ts';
import { THIS_HOST } from '../../protocol/host.ts';
import type { State } from '../../protocol/state.ts';
import { type HostClients, hostName } from './host-clients.ts';
import type { HostSession } from './host-session.ts';
import type { Tree } from './layout/splits.ts';
import { type Listing, listingOf } from './listing.ts';
import type { Memory } from './memory.ts';

export interface ListedHost extends Listing {
  name: string;
  client: Client;
  state: State;
}

const NO_SPLITS: Tree[] = [];

/** Which host shows, and how the others are seen and reached from there. */
export class HostSessions {
  shown: HostSession;
  readonly #sessions = new WeakMap<Client, HostSession>();
  readonly #listed = new WeakMap<Client, ListedHost & { splits: Tree[] }>();
  #overview: State | undefined;

  constructor(
    private readonly hosts: HostClients,
    private readonly memory: Memory,
    private readonly openSession: (source: HostClient) => HostSession,
  ) {
    this.shown = this.#of(hosts.first);
  }

  /** The prefix and the alerts stay as they were when this opened, whichever host shows. */
  get state(): State {
    const { state } = this.shown.client.getSnapshot();
    const { settings } = this.hosts.first.client.getSnapshot().state;
    return settings === state.settings ? state : { ...state, settings };
  }

  /** All hosts as one state, for the inbox and the switcher. */
  get overview(): State {
    const records = (host: string | null, client: Client) => ({
      host,
      online: client.online,
      state: client.getSnapshot().state,
    });
    this.#overview ??= mergedState(
      records(null, this.shown.client),
      this.#others.map((other) => records(hostName(other), other.client)),
    );
    return this.#overview;
  }

  /** That of the host that shows, unless there is no other. */
  get name(): string | null {
    return this.shown.host ?? (this.#others.length > 0 ? THIS_HOST : null);
  }

  get offlineHosts(): string[] {
    return this.#others.filter(({ client }) => !client.online).map(hostName);
  }

  get listed(): ListedHost[] {
    return this.hosts.all.map((source) => this.listingOf(source));
  }

  listingOf(source: HostClient): ListedHost {
    const [name, { client }] = [hostName(source), source];
    const [{ state }, splits] = [client.getSnapshot(), this.memory.saved.splits[name] ?? NO_SPLITS];
    const known = this.#listed.get(client);
    if (known?.state === state && known.splits === splits) return known;
    const listed = { ...listingOf(state, splits), name, client, state, splits };
    this.#listed.set(client, listed);
    return listed;
  }

  show(source: HostClient): void {
    this.shown = this.#of(source);
    this.stateChanged();
  }

  stateChanged(): void {
    this.#overview = undefined;
  }

  /** The host that a key belongs to, and the id there. A plain id is one of the host that shows. */
  locate(qualified: string): { source: HostClient; id: string } | undefined {
    const { host, id } = splitKey(qualified);
    const source = host === null ? this.shown : this.hosts.all.find((other) => hostName(other).toLowerCase() === host);
    return source && { source, id };
  }

  async on<T>(qualified: string, call: (api: Api, id: string) => Promise<T>): Promise<T> {
    const found = this.locate(qualified);
    if (!found) throw new Error('That was not done: its host has been removed.');
    const { source, id } = found;
    if (source.host !== null && !source.client.online) throw new Error(`That was not done: ${source.host} is offline.`);
    return call(source.client.api, id);
  }

  get #others(): HostClient[] {
    return this.hosts.all.filter(({ client }) => client !== this.shown.client);
  }

  #of(source: HostClient): HostSession {
    const session = this.#sessions.get(source.client) ?? this.openSession(source);
    this.#sessions.set(source.client, session);
    return session;
  }
}
