import { PaneNote } from '../panes/note.ts';
import type { LastAgent } from './last-agent.ts';
import type { ReducerState } from './state/reducer-state.ts';

/** What is kept of an agent from when it is ended to sleep until it is at its prompt again. */
export interface Sleep {
  agent: LastAgent;
  /** Where its conversation was saved, which spares waking it a look through every conversation. */
  saved?: { id: string; log: string } | undefined;
  /** The state that it fell asleep in, to which it returns if it cannot wake. */
  tracked: ReducerState;
  /** Its PATH. The rest of its environment may hold secrets, so only the server that ended it has that. */
  path: string | undefined;
  /** Whether it drew a prompt box that Paddock can read. */
  drewBox: boolean;
  /** Why it could not wake. Nothing tries again until there is a new key or prompt. */
  failure?: string | undefined;
}

export const SLEEP = new PaneNote<Sleep>('sleep');
