import { Ellipsis, GitPullRequest } from 'lucide-react';
import { memo } from 'react';
import { shortLabel, statusOf } from '../../../../client/status.ts';
import { describePullRequest, stateOfTask } from '../../../../client/tasks.ts';
import type { State } from '../../../../protocol/state.ts';
import type { PullRequest, Task } from '../../../../protocol/task.ts';
import { useAgentName, useHost, useHostSession, usePane } from '../../app/context.ts';
import { forRow } from '../../inbox/arguments.ts';
import { openPaneMenu } from '../../pane/PaneActions.tsx';
import { Age } from '../../ui/Age.tsx';
import { counted } from '../../ui/counted.ts';
import { Menu } from '../../ui/Menu.tsx';
import { menuLabel, nextAction, openTaskMenu, taskMenu } from '../actions.ts';
import { TaskFacts, TaskIsolationMark } from '../marks.tsx';
import { showTask } from '../state.ts';
import { projectName, runnerOf, workspaceName } from '../words.ts';
import type { HostPane, HostTask } from './work.ts';

function placeInQueue({ landings }: State, { id, files }: Task): string {
  const queue = Object.values(landings);
  const index = queue.findIndex(({ subject }) => subject.task === id || subject.checkout === files);
  if (index === -1) return 'About to be merged';
  return queue[index]?.pane ? 'Checking the result' : `${index + 1} of ${queue.length} in the queue`;
}

/** The one thing that most needs saying, beyond the word for its state. */
function noteOn({
  error,
  waiting,
  conflict,
  refused,
  uncommitted,
  byproducts,
  alternatives,
  status,
}: Task): string | null {
  const loose = (uncommitted?.count ?? 0) - byproducts.length;
  if (error || waiting) return error ?? waiting ?? null;
  if (status === 'done') return null;
  if (conflict) return `Conflicts with ${conflict.into}`;
  if (refused.length > 0) return `${counted(refused.length, 'host')} refused`;
  if (loose > 0) return `${loose} uncommitted`;
  return alternatives.length > 0 ? `One of ${alternatives.length + 1} alternatives` : null;
}

export function PullRequestLink({ pullRequest }: { pullRequest: PullRequest }) {
  const { url, checks, review } = pullRequest;
  return (
    <a
      className="task-pull-request"
      // Another host's record is untrusted text.
      href={/^https?:\/\//.test(url) ? url : undefined}
      target="_blank"
      rel="noreferrer"
      data-tone={checks === 'failed' || review === 'changes-requested' ? 'failure' : 'quiet'}
    >
      <GitPullRequest />
      <span className="truncate">
        #{url.split('/').at(-1)} {describePullRequest(pullRequest)}
      </span>
    </a>
  );
}

export const TaskCard = memo(({ task }: { task: HostTask }) => {
  const hostSession = useHostSession();
  const agentName = useAgentName();
  const pane = usePane(task.pane);
  const { word, tone } = stateOfTask(task, pane);
  const inQueue = useHost(({ state }) => (task.merging ? placeInQueue(state, task) : null));
  const note = inQueue ?? ((pane?.state === 'blocked' && pane.message && forRow(pane.message)) || noteOn(task));
  const next = !task.stale && nextAction(hostSession, task);
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the same menu has a button.
    <div className="task-card" onContextMenu={(event) => openTaskMenu(event, hostSession, task)}>
      <button type="button" className="task-open" title={task.title} onClick={() => showTask(hostSession, task.id)}>
        <strong>{task.title}</strong>
        <small className="truncate">
          {runnerOf(task, agentName)} · {workspaceName(projectName(task.project), hostSession.host)}
        </small>
        <small className="task-line">
          <span className="truncate" data-tone={task.stale ? 'quiet' : tone}>
            {task.stale ? `${word} (stale)` : word}
          </span>
          <Age since={task.statusSince} />
        </small>
        {note && <small className="task-note">{note}</small>}
        <TaskFacts task={task} />
        <TaskIsolationMark task={task} />
      </button>
      {task.pullRequest && <PullRequestLink pullRequest={task.pullRequest} />}
      {next && (
        <button
          type="button"
          className="button"
          data-once
          aria-label={`${next.title} ${task.title}`}
          onClick={next.run}
        >
          {next.title}
        </button>
      )}
      <Menu icon={Ellipsis} label={menuLabel(task)} sections={() => taskMenu(hostSession, task)} />
    </div>
  );
});

export const AgentCard = memo(({ pane }: { pane: HostPane }) => {
  const hostSession = useHostSession();
  const agentName = useAgentName();
  const workspace = useHost(({ state }) => pane.workspace && state.workspaces[pane.workspace]?.name);
  const status = statusOf(pane);
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: its pane has a button for the same menu.
    <div className="task-card" onContextMenu={(event) => openPaneMenu(event, hostSession, pane)}>
      <button type="button" className="task-open" title={pane.label} onClick={() => hostSession.reveal(pane)}>
        <strong>{pane.label}</strong>
        <small className="truncate">
          {pane.agent && agentName(pane.agent)} · {workspace && workspaceName(workspace, hostSession.host)}
        </small>
        <small className="task-line">
          <span className="truncate" data-tone={pane.stale ? 'quiet' : status.tone}>
            {shortLabel(status)}
            {pane.stale && ' (stale)'}
          </span>
          {pane.stateSince && <Age since={pane.stateSince} />}
        </small>
        <small className="task-note">
          {(pane.state === 'blocked' && pane.message && forRow(pane.message)) || 'Not a task'}
        </small>
      </button>
    </div>
  );
});
