import type { Client } from '../../client/client.ts';
import type { Api } from '../../protocol/contract/index.ts';
import { THIS_HOST } from '../../protocol/host.ts';
import type { State } from '../../protocol/state.ts';
import { hostName, isOnline, locate, overviewOf, type Source } from './overview.ts';
import type { Seat } from './seat.ts';
import type { Sources } from './sources.ts';

/** Which host shows, and how the others are seen and reached from there. */
export class Seats {
  shown: Seat;
  readonly #seats = new WeakMap<Client, Seat>();
  #overview: State | undefined;

  constructor(
    private readonly sources: Sources,
    private readonly seatAt: (source: Source) => Seat,
  ) {
    this.shown = this.#of(sources.first);
  }

  /** The prefix and the alerts stay as they were when this opened, whichever host shows. */
  get state(): State {
    const { state } = this.shown.client.getSnapshot();
    const { settings } = this.sources.first.client.getSnapshot().state;
    return settings === state.settings ? state : { ...state, settings };
  }

  get overview(): State {
    this.#overview ??= overviewOf(this.shown, this.#others);
    return this.#overview;
  }

  /** That of the host that shows, unless there is no other. */
  get name(): string | null {
    return this.shown.host ?? (this.#others.length > 0 ? THIS_HOST : null);
  }

  get offlineHosts(): string[] {
    return this.#others.filter((other) => !isOnline(other)).map(hostName);
  }

  show(source: Source): void {
    this.shown = this.#of(source);
    this.stateChanged();
  }

  stateChanged(): void {
    this.#overview = undefined;
  }

  locate(qualified: string) {
    return locate(qualified, this.shown, this.#others);
  }

  async on<T>(qualified: string, call: (api: Api, id: string) => Promise<T>): Promise<T> {
    const found = this.locate(qualified);
    if (!found) throw new Error('That was not done: its host has been removed.');
    const { source, id } = found;
    if (source.host !== null && !isOnline(source)) throw new Error(`That was not done: ${source.host} is offline.`);
    return call(source.client.api, id);
  }

  get #others(): Source[] {
    return this.sources.all.filter(({ client }) => client !== this.shown.client);
  }

  #of(source: Source): Seat {
    const seat = this.#seats.get(source.client) ?? this.seatAt(source);
    this.#seats.set(source.client, seat);
    return seat;
  }
}
