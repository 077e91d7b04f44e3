import { mergedState, splitKey } from '../../client/all-hosts.ts';
import type { Client } from '../../client/client.ts';
import type { HostClient } from '../../client/other-hosts.ts';
import type { Api } from '../../protocol/contract/index.ts';
import { THIS_HOST } from '../../protocol/host.ts';
import type { State } from '../../protocol/state.ts';
import type { Seat } from './seat.ts';
import { hostName, type Sources } from './sources.ts';

/** Which host shows, and how the others are seen and reached from there. */
export class Seats {
  shown: Seat;
  readonly #seats = new WeakMap<Client, Seat>();
  #overview: State | undefined;

  constructor(
    private readonly sources: Sources,
    private readonly seatAt: (source: HostClient) => Seat,
  ) {
    this.shown = this.#of(sources.first);
  }

  /** The prefix and the alerts stay as they were when this opened, whichever host shows. */
  get state(): State {
    const { state } = this.shown.client.getSnapshot();
    const { settings } = this.sources.first.client.getSnapshot().state;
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
    return this.sources.all.filter(({ client }) => client !== this.shown.client);
  }

  #of(source: HostClient): Seat {
    const seat = this.#seats.get(source.client) ?? this.seatAt(source);
    this.#seats.set(source.client, seat);
    return seat;
  }
}
