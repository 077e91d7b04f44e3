import type { Host } from '../protocol/host.ts';
import type { State } from '../protocol/state.ts';
import { Client } from './client.ts';
import { type Connection, disconnected } from './connection.ts';

export interface HostClient {
  /** Null for the local host. */
  host: string | null;
  client: Client;
}

interface OtherHost {
  client: Client;
  online: boolean;
  connection?: Connection;
}

/** Keeps a client of each host that the local server knows, but for plain ones, which have no server. */
export class OtherHosts {
  readonly #hosts = new Map<string, OtherHost>();
  readonly #unsubscribe: () => void;
  #records: State['hosts'] | undefined;

  constructor(
    private readonly local: Client,
    private readonly dial: (name: string) => Promise<Connection>,
    /** Called when a host comes or goes, and when the client of one changes. */
    private readonly changed: () => void,
  ) {
    this.#unsubscribe = local.subscribe(() => this.follow());
  }

  get all(): HostClient[] {
    return [...this.#hosts]
      .map(([name, { client }]) => ({ host: name, client }))
      .sort((a, b) => a.host.localeCompare(b.host));
  }

  follow(): void {
    const { hosts } = this.local.getSnapshot().state;
    if (hosts === this.#records) return;
    this.#records = hosts;
    const served = Object.values(hosts).filter(({ kind }) => kind !== 'plain');
    for (const [name, { client, online }] of this.#hosts) {
      const host = served.find((host) => host.name === name);
      // A client that has given up does not try again, and an upgrade may have mended that.
      const mended = host?.status === 'online' && !online && client.getSnapshot().status === 'incompatible';
      if (host && !mended) continue;
      this.#hosts.delete(name);
      client.close();
    }
    for (const host of served) this.#update(host);
    this.changed();
  }

  close(): void {
    this.#unsubscribe();
    for (const { client } of this.#hosts.values()) client.close();
  }

  #update(host: Host): void {
    const other = this.#hosts.get(host.name) ?? this.#add(host);
    const online = host.status === 'online';
    if (online === other.online) return;
    other.online = online;
    if (online) other.client.retry();
    else other.connection?.close();
  }

  #add({ name, id, status }: Host): OtherHost {
    const client = new Client(
      async () => {
        if (this.#records?.[name.toLowerCase()]?.status !== 'online') throw disconnected();
        const connection = await this.dial(name);
        other.connection = connection;
        return connection;
      },
      { untrusted: true },
    );
    const other: OtherHost = { client, online: status === 'online' };
    this.#hosts.set(name, other);
    client.subscribe(this.changed);
    // Also for one that seems online: a link that has just been cut takes a connection, and then says nothing.
    if (id !== null)
      this.local.api.hosts.lastKnown({}).then(
        (known) => client.assume(id, known[name] ?? {}),
        () => {},
      );
    return other;
  }
}
