import { join } from 'shlex';
import type { Pane } from '../../protocol/pane.ts';
import { NO_ISOLATION, type Task, terminalLink } from '../../protocol/task.ts';
import { age, listed, printableLines } from '../../protocol/text.ts';
import { shortName } from './names.ts';
import { count, excerpt, sparseTable, table } from './output.ts';
import { describeState, fromHome } from './pane-text.ts';

/** Worth a warning only where nobody watches. An attended task is an agent like any other that the user starts. */
export const lacksIsolation = ({ sandbox, attended }: Task): boolean => sandbox === 'host' && !attended;

function outcomeOf({ status, error, commits, uncommitted }: Task): string {
  if (error) return error;
  if (status === 'queued' || status === 'running') return '';
  return (
    [commits > 0 && count(commits, 'commit'), uncommitted && `${count(uncommitted.count, 'file')} uncommitted`]
      .filter(Boolean)
      .join(', ') || 'no change'
  );
}

export function describeTask(task: Task): string {
  const { id, title, status, agent, command, branch, base, enforced, uncommitted, refused, message, error } = task;
  const unenforced = Object.entries(enforced ?? {}).flatMap(([limit, holds]) => (holds ? [] : limit));
  const rows = [
    ['Task', `${id}  ${title}`],
    ['Status', `${status}, for ${age(task.statusSince)}`],
    ['Waiting', task.waiting ?? ''],
    ['Runs', agent ?? join(command)],
    ['Sandbox', lacksIsolation(task) ? `host. ${NO_ISOLATION}` : task.sandbox],
    ['Checkout', task.checkout === 'worktree' ? fromHome(task.files) : ''],
    ['Not enforced', unenforced.length > 0 && !task.attended ? `the limit on ${unenforced.join(' and ')}` : ''],
    ['Branch', `${branch}, from ${base}`],
    ['Merged', task.merged ? `into ${task.merged.into}` : ''],
    ['Changes', outcomeOf({ ...task, error: null })],
    [
      'Uncommitted',
      uncommitted ? listed(uncommitted.files, 20) + (uncommitted.ref ? ` (a copy is in ${uncommitted.ref})` : '') : '',
    ],
    ['Refused hosts', refused.length > 0 ? `${refused.join(', ')} (\`paddock task allow ${id} HOST\`)` : ''],
    ['Terminal', terminalLink(task)],
  ];
  return [
    table(rows.filter(([, value]) => value)),
    ...[error, message].flatMap((text) => (text ? printableLines(text) : [])),
  ].join('\n\n');
}

export function taskTable(tasks: Task[], panes: Pane[]): string {
  const states = new Map<string | null, string>(
    panes.filter(({ state }) => state).map((pane) => [pane.id, describeState(pane)]),
  );
  const rows = tasks.map((task) => [
    task.id,
    task.status,
    states.get(task.pane) ?? '',
    lacksIsolation(task) ? 'host (no isolation)' : task.sandbox,
    shortName(task.title),
    task.branch,
    excerpt(outcomeOf(task), 60),
  ]);
  return sparseTable(['ID', 'STATUS', 'AGENT', 'SANDBOX', 'TITLE', 'BRANCH', 'OUTCOME'], rows);
}
