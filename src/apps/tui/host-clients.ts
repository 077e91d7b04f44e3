import type { Client } from '../../client/client.ts';
import type { Connection } from '../../client/connection.ts';
import { type HostClient, OtherHosts } from '../../client/other-hosts.ts';
import { THIS_HOST } from '../../protocol/host.ts';
import { type InboxItem, newsBetween } from '../../protocol/inbox.ts';
import type { State } from '../../protocol/state.ts';

export const hostName = ({ host }: HostClient): string => host ?? THIS_HOST;

/** The hosts that a terminal workspace covers: the one that it opened on, the local one, and all which that knows. */
export class HostClients {
  onChange: () => void = () => {};
  readonly #others: OtherHosts;
  readonly #heard = new WeakMap<Client, State['inbox']>();

  constructor(
    readonly first: HostClient,
    private readonly local: Client,
    dial: (host: string) => Promise<Connection>,
  ) {
    this.#others = new OtherHosts(local, dial, () => this.onChange());
    this.#others.follow();
    for (const client of new Set([first.client, local])) client.subscribe(() => this.onChange());
  }

  get all(): HostClient[] {
    const known = [{ host: null, client: this.local }, ...this.#others.all];
    return [this.first, ...known.filter(({ host }) => host !== this.first.host)];
  }

  /** What has come to need the user since the last call. What waited when a host was first reached is no news. */
  news(): { source: HostClient; item: InboxItem }[] {
    return this.all
      .filter(({ client }) => client.online)
      .flatMap((source) => {
        const { state } = source.client.getSnapshot();
        const inbox = this.#heard.get(source.client);
        this.#heard.set(source.client, state.inbox);
        return inbox ? newsBetween(inbox, state.inbox).map(({ item }) => ({ source, item })) : [];
      });
  }

  close(): void {
    this.onChange = () => {};
    this.#others.close();
    if (this.local !== this.first.client) this.local.close();
  }
}
