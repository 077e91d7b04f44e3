import { PaneNote } from '../panes/note.ts';

/** That a pane's agent died, until the user has seen that. 0.1.0 also noted here how a pane's task ended. */
export const OUTCOME = new PaneNote<{ kind: 'done' | 'failed'; text: string; at: string }>('outcome');
