import { join } from 'shlex';
import { NO_ISOLATION, type Task, terminalLink } from '../../protocol/task.ts';
import { age, listed, printableLines } from '../../protocol/text.ts';
import { count, excerpt, table } from './output.ts';

const sandboxOf = ({ sandbox }: Task) => (sandbox === 'host' ? 'host (no isolation)' : sandbox);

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
    ['Sandbox', task.sandbox === 'host' ? `host. ${NO_ISOLATION}` : task.sandbox],
    ['Not enforced', unenforced.length > 0 ? `the limit on ${unenforced.join(' and ')}` : ''],
    ['Branch', `${branch}, from ${base}`],
    ['Merged', task.merged ? `into ${task.merged.into}` : ''],
    ['Changes', outcomeOf({ ...task, error: null })],
    ['Uncommitted', uncommitted ? `${listed(uncommitted.files, 20)} (a copy is in ${uncommitted.ref})` : ''],
    ['Refused hosts', refused.length > 0 ? `${refused.join(', ')} (\`paddock task allow ${id} HOST\`)` : ''],
    ['Terminal', terminalLink(task)],
  ];
  return [
    table(rows.filter(([, value]) => value)),
    ...[error, message].flatMap((text) => (text ? printableLines(text) : [])),
  ].join('\n\n');
}

export function taskTable(tasks: Task[]): string {
  const rows = tasks.map((task) => [
    task.id,
    task.status,
    sandboxOf(task),
    excerpt(task.title, 40),
    excerpt(outcomeOf(task), 60),
  ]);
  return table([['ID', 'STATUS', 'SANDBOX', 'TITLE', 'OUTCOME'], ...rows]);
}
