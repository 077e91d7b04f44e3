import type { Collection, Records, State } from './state.ts';

/** One record that was added, changed or removed. `at` is when the client heard of it. */
export type StateEvent = {
  [C in Collection]:
    | { at: string; type: 'added' | 'changed'; collection: C; id: string; value: Records[C] }
    | { at: string; type: 'removed'; collection: C; id: string; value: null };
}[Collection];

export function* eventsBetween(known: State, state: State, at: string): Generator<StateEvent> {
  for (const collection of Object.keys(state) as Collection[]) {
    const [before, after] = [known[collection], state[collection]];
    for (const id of before === after ? [] : Object.keys({ ...before, ...after })) {
      // A new connection brings new objects for records that have not changed.
      if (before[id] === after[id] || JSON.stringify(before[id]) === JSON.stringify(after[id])) continue;
      const type = !before[id] ? 'added' : after[id] ? 'changed' : 'removed';
      yield { at, type, collection, id, value: after[id] ?? null } as StateEvent;
    }
  }
}
