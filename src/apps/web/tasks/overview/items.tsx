import { Ellipsis, SquareTerminal } from 'lucide-react';
import { memo } from 'react';
import type { Tone } from '../../../../client/status.ts';
import type { Pane } from '../../../../protocol/pane.ts';
import type { Task } from '../../../../protocol/task.ts';
import { describeCheck } from '../../../../protocol/task.ts';
import { useAgentName, useHostSession, usePane } from '../../app/context.ts';
import { markedStatus } from '../../pane/status.ts';
import { counted, ShortButton } from '../../review/elements.tsx';
import { Age } from '../../ui/Age.tsx';
import { Menu } from '../../ui/Menu.tsx';
import { menuLabel, taskActions, taskMenu } from '../actions.ts';
import { TaskIsolationMark, TaskMark } from '../marks.tsx';
import { showTask } from '../state.ts';
import { isIsolated, projectName, runnerOf } from '../words.ts';

/** The one thing that most needs saying. */
function newsOf(
  { error, waiting, status, refused, commits, uncommitted, setup, check, conflict, merging }: Task,
  pane: Pane | undefined,
): [string, Tone] {
  const live = status === 'running' && pane ? markedStatus(pane) : null;
  if (merging) return ['In the merge queue', 'busy'];
  if (error) return [error, 'failure'];
  if (waiting) return [waiting, 'quiet'];
  if (setup.state === 'running') return ['Being set up', 'quiet'];
  if (conflict && status === 'review') return [`Conflicts with ${conflict.into}`, 'failure'];
  if (live?.tone === 'attention') return [`Needs you: ${live.label}`, 'attention'];
  if (refused.length > 0 && status !== 'done') return [`${counted(refused.length, 'host')} refused`, 'attention'];
  if (check.state === 'running') return ['Being checked', 'quiet'];
  if (status === 'queued' || status === 'running') return [live?.label ?? '', 'quiet'];
  const changes = [commits > 0 && counted(commits, 'commit'), uncommitted && `${uncommitted.count} uncommitted`];
  const verdict = status !== 'done' && describeCheck(check);
  return [
    [...changes, verdict].filter(Boolean).join(', ') || 'No change',
    verdict && check.state === 'failed' ? 'failure' : 'quiet',
  ];
}

export const Card = memo(({ task }: { task: Task }) => {
  const hostSession = useHostSession();
  const agentName = useAgentName();
  const [news, tone] = newsOf(task, usePane(task.pane ?? undefined));
  return (
    <div className="task-card">
      <button type="button" className="task-open" title={task.title} onClick={() => showTask(hostSession, task.id)}>
        <strong>{task.title}</strong>
        <small className="truncate">
          {projectName(task.project)} · {runnerOf(task, agentName)}
        </small>
        <small className="truncate" data-tone={tone}>
          {news}
        </small>
        <small className="task-line">
          {isIsolated(task.sandbox) ? <span>{task.sandbox}</span> : <TaskIsolationMark task={task} />}
          <Age since={task.statusSince} />
        </small>
      </button>
      <Menu icon={Ellipsis} label={menuLabel(task)} sections={() => taskMenu(hostSession, task)} />
    </div>
  );
});

export const WorkspaceRow = memo(({ task }: { task: Task }) => {
  const hostSession = useHostSession();
  const { open, terminal } = taskActions(hostSession, task);
  return (
    <div className="task-workspace">
      <TaskMark status={task.status} />
      <button type="button" className="task-open" onClick={open.run}>
        <span className="task-line">
          <strong className="truncate">{task.title}</strong>
          <TaskIsolationMark task={task} />
        </span>
        <small className="truncate">
          {[task.status, projectName(task.project), task.branch, task.sandbox].join(' · ')}
        </small>
        <small className="truncate">{task.files}</small>
      </button>
      <ShortButton
        icon={SquareTerminal}
        title="Terminal"
        aria-label={`Terminal of ${task.title}`}
        data-changes
        onClick={terminal.run}
      />
      <Menu icon={Ellipsis} label={menuLabel(task)} sections={() => taskMenu(hostSession, task)} />
    </div>
  );
});
