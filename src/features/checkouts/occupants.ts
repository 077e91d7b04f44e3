import type { Worktree } from '../../git/worktrees.ts';
import { directoryOf } from '../../launch/trail.ts';
import type { Pane } from '../../panes/pane.ts';
import type { Panes } from '../../panes/panes.ts';
import { isWithin } from '../../platform/paths.ts';

/** Whether a directory is in that checkout, and not in another that lies inside it. */
export const isIn = (path: string, all: Worktree[], directory: string) =>
  isWithin(path, directory) && !all.some((other) => other.path.length > path.length && isWithin(other.path, directory));

/** The panes that were started in a checkout, or whose agent was. */
export const panesIn = (panes: Panes, path: string, all: Worktree[]): Pane[] =>
  panes.all.filter((pane) => !pane.record.sandbox && isIn(path, all, directoryOf(pane)));
