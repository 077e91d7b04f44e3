import type { Pane } from '../../panes/pane.ts';
import { processes } from '../../platform/processes.ts';
import type { Place } from '../adapter.ts';

/** Of an agent that was typed into a shell, the server's own environment is the best that is known. */
export const placeOf = ({ record: { cwd, launched } }: Pane): Place => ({
  cwd,
  env: launched?.variables ?? (process.env as Record<string, string>),
});

export const inForeground =
  ({ pty }: Pane) =>
  (pid: number): boolean =>
    processes.one(pid)?.group === (pty?.foreground ?? -1);
