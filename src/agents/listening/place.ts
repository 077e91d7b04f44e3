import { homedir } from 'node:os';
import { processes } from '../../platform/processes.ts';
import type { AgentContext, Job } from '../adapter.ts';
import type { Tracker } from '../tracker.ts';

/** Of an agent that was typed into a shell, its process tells. */
export function placeOf({ pane: { record }, adapter, followed: { group } }: Tracker): AgentContext {
  if (record.job === 'agent' && record.launched) return { cwd: record.cwd, env: record.launched.variables };
  const names = ['HOME', ...(adapter?.homeVariables ?? [])];
  const variables = names.map((name) => [name, processes.variable(group, name)]).filter(([, value]) => value);
  return { cwd: processes.cwd(group) || record.cwd, env: { HOME: homedir(), ...Object.fromEntries(variables) } };
}

export const jobOf = ({ pane: { pty, record }, followed, tracked }: Tracker): Job => ({
  pid: followed.group || (pty?.foreground ?? 0),
  isOwn: (pid) => processes.one(pid)?.group === (pty?.foreground ?? -1),
  sandboxed: Boolean(record.sandbox),
  since: tracked.since,
  title: record.title,
  known: tracked.conversation,
});
