import { homedir } from 'node:os';
import type { Pane } from '../../panes/pane.ts';
import { processes } from '../../platform/processes.ts';
import type { Place } from '../adapter.ts';
import type { Tracker } from '../tracker.ts';

/** Of an agent that was typed into a shell, its process tells. */
export function placeOf({ pane: { record }, adapter, followed: { group } }: Tracker): Place {
  if (record.job === 'agent' && record.launched) return { cwd: record.cwd, env: record.launched.variables };
  const names = ['HOME', ...(adapter?.homeVariables ?? [])];
  const variables = names.map((name) => [name, processes.variable(group, name)]).filter(([, value]) => value);
  return { cwd: processes.cwd(group) || record.cwd, env: { HOME: homedir(), ...Object.fromEntries(variables) } };
}

export const inForeground =
  ({ pty }: Pane) =>
  (pid: number): boolean =>
    processes.one(pid)?.group === (pty?.foreground ?? -1);
