import { mergedState, splitKey } from '../../client/all-hosts.ts';
import type { Client } from '../../client/client.ts';
import type { HostClient } from '../../client/other-hosts.ts';
import type { Api } from '../../protocol/contract/index.ts';
import { THIS_HOST } from '../../protocol/host.ts';
import type { State } from '../../protocol/state.ts';
import { type HostClients, hostName } from './host-clients.ts';
import type { HostSession } from './host-session.ts';

/** Which host shows, and how the others are seen and reached from there. */
export class HostSessions {
  shown: HostSession;
  readonly #sessions = new WeakMap<Client, HostSession>();
  #overview: State | undefined;

  constructor(
    private readonly hosts: HostClients,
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

  show(source: HostClient): void {
    this.shown = this.#of(source);
    this.stateChanged();
  }

  stateChanged(): void {
    this.#overview = undefined;
  }

  /** The host that an id of the overview belongs to, and the id there. */
  locate(qualified: string): { source: HostClient; id: string } | undefined {
    const { host, id } = splitKey(qualified);
    const source = host === null ? this.shown : this.#others.find((other) => hostName(other).toLowerCase() === host);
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
