import { PaneNote } from '../panes/note.ts';
import type { LastAgent } from './last-agent.ts';

/** An agent's wish to go on in another checkout, once its turn has ended. */
export interface Move {
  to: string;
  /** The set-up of a checkout that was made for it. */
  setup: string | undefined;
  prompt: string | undefined;
  /** Set once the agent is being ended for it. */
  leaving?: LastAgent;
}

export const MOVE = new PaneNote<Move>('move');
