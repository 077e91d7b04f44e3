import type { Host } from '../protocol/host.ts';
import type { State } from '../protocol/state.ts';
import { Client } from './client.ts';
import { type Connection, disconnected } from './connection.ts';
import { sift, siftState } from './sift.ts';

interface Followed {
  client: Client;
  online: boolean;
  connection?: Connection;
}

/** Keeps a client of each host that the local server knows, but for plain ones, which have no server. */
export class OtherHosts {
  readonly #followed = new Map<string, Followed>();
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

  get all(): { name: string; client: Client }[] {
    return [...this.#followed]
      .map(([name, { client }]) => ({ name, client }))
      .sort((a, b) => a.name.localeCompare(b.name));
  }

  follow(): void {
    const { hosts } = this.local.getSnapshot().state;
    if (hosts === this.#records) return;
    this.#records = hosts;
    const served = Object.values(hosts).filter(({ kind }) => kind !== 'plain');
    for (const [name, { client, online }] of this.#followed) {
      const host = served.find((host) => host.name === name);
      // A client that has given up does not try again, and an upgrade may have mended that.
      const mended = host?.status === 'online' && !online && client.getSnapshot().status === 'incompatible';
      if (host && !mended) continue;
      this.#followed.delete(name);
      client.close();
    }
    for (const host of served) this.#update(host);
    this.changed();
  }

  close(): void {
    this.#unsubscribe();
    for (const { client } of this.#followed.values()) client.close();
  }

  #update(host: Host): void {
    const followed = this.#followed.get(host.name) ?? this.#add(host);
    const online = host.status === 'online';
    if (online === followed.online) return;
    followed.online = online;
    if (online) followed.client.retry();
    else followed.connection?.close();
  }

  #add({ name, id, status }: Host): Followed {
    const client = new Client(async () => {
      if (this.#records?.[name.toLowerCase()]?.status !== 'online') throw disconnected();
      const connection = await this.dial(name);
      followed.connection = connection;
      return connection;
    }, sift);
    const followed: Followed = { client, online: status === 'online' };
    this.#followed.set(name, followed);
    client.subscribe(this.changed);
    // Also for one that seems online: a link that has just been cut takes a connection, and then says nothing.
    if (id !== null)
      this.local.api.hosts.lastKnown({}).then(
        (known) => client.assume(id, siftState(known[name])),
        () => {},
      );
    return followed;
  }
}
