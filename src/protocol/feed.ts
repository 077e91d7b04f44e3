import { type Change, type Collection, EMPTY_STATE, type Records, type State } from './state.ts';

const NOTICE_MS = 10 * 60_000;

type MutableState = { [C in Collection]: Record<string, Records[C]> };

/** The server's side of the mirrored state: services publish records here, and sessions pass the changes on. */
export class Feed {
  readonly #state = structuredClone(EMPTY_STATE) as MutableState;
  readonly #listeners = new Set<(change: Change) => void>();

  get state(): State {
    return this.#state;
  }

  publish<C extends Collection>(collection: C, id: string, value: Records[C] | null): void {
    const records: Record<string, Records[C]> = this.#state[collection];
    if (JSON.stringify(records[id] ?? null) === JSON.stringify(value)) return;
    if (value) records[id] = value;
    else delete records[id];
    for (const listener of this.#listeners) listener({ collection, id, value } as Change);
  }

  /** Raises a problem, or with null withdraws it. */
  report(id: string, message: string | null): void {
    this.publish('problems', id, message === null ? null : { id, message });
  }

  /** Tells of something that has happened and is over, for long enough to be seen. */
  notify(id: string, message: string): void {
    this.report(id, message);
    setTimeout(() => this.#state.problems[id]?.message === message && this.report(id, null), NOTICE_MS);
  }

  subscribe(listener: (change: Change) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}
