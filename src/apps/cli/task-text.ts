import { basename } from 'node:path';
import { join } from 'shlex';
import {
  type Compared,
  checkWord,
  comparisonRows,
  costOf,
  describePullRequest,
  diffWord,
  duration,
} from '../../client/tasks.ts';
import type { Pane } from '../../protocol/pane.ts';
import type { TaskReport } from '../../protocol/task.ts';
import { describeDiff, NO_ISOLATION, type Task, terminalLink } from '../../protocol/task.ts';
import { age, listed, printableLines } from '../../protocol/text.ts';
import type { OfHost } from './elsewhere.ts';
import { shortName } from './names.ts';
import { count, excerpt, fromHome, sparseTable, table } from './output.ts';
import { describeState } from './pane-text.ts';

/** Worth a warning only where nobody watches. An attended task is an agent like any other that the user starts. */
export const lacksIsolation = ({ sandbox, attended }: Task): boolean => sandbox === 'host' && !attended;

function changesOf({ status, commits, uncommitted }: Task): string {
  if (status === 'queued' || status === 'running') return '';
  return (
    [commits > 0 && count(commits, 'commit'), uncommitted && `${count(uncommitted.count, 'file')} uncommitted`]
      .filter(Boolean)
      .join(', ') || 'no change'
  );
}

function outcomeOf(task: Task): string {
  const { error, merging, waiting, conflict, setup } = task;
  if (merging) return 'in the merge queue';
  if (setup.state === 'running') return 'being set up';
  return error ?? waiting ?? (conflict ? `conflicts with ${conflict.into}` : changesOf(task));
}

function describeSetup({ id, actions, setup: { state, notCopied } }: Task): string {
  const withheld =
    notCopied.length > 0 && `It did not get ${listed(notCopied)}: tasks.copy in config.toml lets those into a sandbox.`;
  return [
    state !== 'none' && state,
    state === 'failed' && `(\`paddock task ${actions.includes('retry') ? 'retry' : 'setup'} ${id}\`)`,
    withheld,
  ]
    .filter(Boolean)
    .join('  ');
}

export function describeTask(task: Task): string {
  const { id, title, status, agent, command, branch, base, enforced, uncommitted, refused, message, error } = task;
  const { check, conflict, pullRequest } = task;
  const unenforced = Object.entries(enforced ?? {}).flatMap(([limit, holds]) => (holds ? [] : limit));
  const rows = [
    ['Task', `${id}  ${title}`],
    ['Status', `${status}, for ${age(task.statusSince)}${task.merging ? '; in the merge queue' : ''}`],
    ['Waiting', task.waiting ?? ''],
    ['Runs', agent ?? join(command)],
    ['Sandbox', lacksIsolation(task) ? `host. ${NO_ISOLATION}` : task.sandbox],
    ['Checkout', task.checkout === 'worktree' ? fromHome(task.files) : ''],
    ['Not enforced', unenforced.length > 0 && !task.attended ? `the limit on ${unenforced.join(' and ')}` : ''],
    ['Branch', `${branch}, from ${base}`],
    ['Merged', task.merged ? `into ${task.merged.into}` : ''],
    ['After', task.after.join(', ')],
    ['Alternatives', task.alternatives.join(', ')],
    ['Set-up', describeSetup(task)],
    ['Changes', [changesOf(task), describeDiff(task.diff)].filter(Boolean).join('; ')],
    ['Check', checkWord(check) + (check.attempts > 0 ? `, handed back ${count(check.attempts, 'time')}` : '')],
    ['Conflict', conflict ? `with ${conflict.into} in ${listed(conflict.files, 20)}` : ''],
    ['Pull request', pullRequest ? `${pullRequest.url}  ${describePullRequest(pullRequest)}` : ''],
    ['Dev server', task.devServer ? `http://localhost:${task.devServer.port}` : ''],
    ['Cost', costOf(task)],
    [
      'Uncommitted',
      uncommitted ? listed(uncommitted.files, 20) + (uncommitted.ref ? ` (a copy is in ${uncommitted.ref})` : '') : '',
    ],
    ['Refused hosts', refused.length > 0 ? `${refused.join(', ')} (\`paddock task allow ${id} HOST\`)` : ''],
    ['Terminal', terminalLink(task)],
  ];
  return [
    table(rows.filter(([, value]) => value)),
    ...[error, check.state === 'failed' ? check.summary : message].flatMap((text) =>
      text ? printableLines(text) : [],
    ),
  ].join('\n\n');
}

export function taskTable(tasks: Task[], panes: Pane[]): string {
  const states = new Map<string | null, string>(
    panes.filter(({ state }) => state).map((pane) => [pane.id, describeState(pane)]),
  );
  const rows = tasks.map((task) => [
    task.id,
    task.status,
    [task.agent, states.get(task.pane)].filter(Boolean).join(': '),
    lacksIsolation(task) ? 'host (no isolation)' : task.sandbox,
    shortName(task.title),
    task.branch,
    checkWord(task.check),
    diffWord(task.diff),
    task.pullRequest ? describePullRequest(task.pullRequest) : '',
    costOf(task),
    excerpt(outcomeOf(task), 60),
  ]);
  return sparseTable(
    ['ID', 'STATUS', 'AGENT', 'SANDBOX', 'TITLE', 'BRANCH', 'CHECK', 'DIFF', 'PULL REQUEST', 'COST', 'OUTCOME'],
    rows,
  );
}

export const comparisonTable = (tasks: Compared[]): string => table(comparisonRows(tasks)).trimEnd();

export function reportTable(reports: OfHost<TaskReport>[]): string {
  const rows = reports.map((report) => [
    report.host ?? '',
    basename(report.project),
    shortName(report.title),
    report.agent ?? '',
    excerpt(report.outcome, 60),
    checkWord(report.check),
    diffWord(report.diff),
    duration(report.waitedSeconds),
    costOf(report),
  ]);
  return sparseTable(['HOST', 'WORKSPACE', 'TASK', 'AGENT', 'OUTCOME', 'CHECK', 'DIFF', 'WAITED', 'COST'], rows);
}
