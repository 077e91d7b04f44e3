import { PaneNote } from '../panes/note.ts';

/** How a pane's task ended, or that its agent died, until the user has seen that. */
export const OUTCOME = new PaneNote<{ kind: 'done' | 'failed'; text: string; at: string }>('outcome');
