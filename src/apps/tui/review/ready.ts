import { stateOfTask } from '../../../client/tasks.ts';
import type { ListedHost } from '../host-sessions.ts';
import type { Entry } from '../listing.ts';

export const isReady = ({ task, pane }: Entry): boolean =>
  task !== undefined && stateOfTask(task, pane).stage === 'ready';

/** The tasks whose diff waits to be read, on the hosts that can be reached. */
export const readyIn = (hosts: ListedHost[]): Entry[] =>
  hosts.flatMap(({ client, sections }) =>
    client.online ? sections.flatMap(({ entries }) => entries.filter(isReady)) : [],
  );
