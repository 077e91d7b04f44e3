import { eventsOf } from '../../client/events.ts';
import { connect, lastingClient } from './connect.ts';
import { print } from './output.ts';

/** Prints `{at, type, collection, id, value}` for each record that is added, changed or removed, across restarts. */
export async function streamEvents(): Promise<void> {
  for await (const event of eventsOf(lastingClient(await connect()))) print(JSON.stringify(event));
}
