import { type Collection, EMPTY_STATE, type State } from '../protocol/state.ts';
import { connect, incompatible, lastingClient } from './connect.ts';
import { print } from './output.ts';

/** Prints `{at, type, collection, id, value}` for each record that is added, changed or removed, across restarts. */
export async function streamEvents(): Promise<never> {
  const client = lastingClient(await connect());
  let known: State = EMPTY_STATE;
  return new Promise((_, reject) => {
    client.subscribe(() => {
      const { state, status } = client.getSnapshot();
      if (status === 'incompatible') reject(incompatible());
      const at = new Date().toISOString();
      for (const collection of Object.keys(state) as Collection[]) {
        const [before, after] = [known[collection], state[collection]];
        for (const id of before === after ? [] : new Set([...Object.keys(before), ...Object.keys(after)])) {
          if (before[id] === after[id] || JSON.stringify(before[id]) === JSON.stringify(after[id])) continue;
          const type = !before[id] ? 'added' : after[id] ? 'changed' : 'removed';
          print(JSON.stringify({ at, type, collection, id, value: after[id] ?? null }));
        }
      }
      known = state;
    });
  });
}
