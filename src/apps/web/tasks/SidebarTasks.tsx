import { type ComponentProps, memo } from 'react';
import { stateOfTask } from '../../../client/tasks.ts';
import type { Workspace } from '../../../protocol/state.ts';
import type { Task } from '../../../protocol/task.ts';
import { useHostList, useHostSession, useInFront, usePane, useUi } from '../app/context.ts';
import { grouping } from '../app/selectors.ts';
import { StatusMark } from '../pane/PaneLabel.tsx';
import { markedStatus, taskStateFor } from '../pane/status.ts';
import { openTaskMenu, taskActions } from './actions.ts';
import { StageMark, TaskIsolationMark } from './marks.tsx';
import { isIsolated } from './words.ts';

const activeTasksOf = grouping<Task>(({ project, status }) =>
  status === 'running' || status === 'held' ? project : null,
);

/** A workspace's running and held tasks, but for those whose pane is in its layout, and so has a row already. */
export function SidebarTasks({ workspace, rail = false }: { workspace: Workspace; rail?: boolean }) {
  return useHostList(({ state }) =>
    activeTasksOf(state.tasks, workspace.path).filter(({ pane }) => !pane || state.panes[pane]?.sandbox !== null),
  )
    .toSorted((a, b) => a.createdAt.localeCompare(b.createdAt))
    .map((task) => <TaskRow key={task.id} task={task} rail={rail} />);
}

const TaskRow = memo(({ task, rail }: { task: Task; rail: boolean }) => {
  const hostSession = useHostSession();
  const pane = usePane(task.pane ?? undefined);
  const inFront = useInFront();
  const current = useUi((shown) => inFront && shown.view === 'task' && shown.task === task.id);
  const state = stateOfTask(task, pane);
  const status = pane && !taskStateFor(pane, task) ? markedStatus(pane) : null;
  const { takeOver, open } = taskActions(hostSession, task);
  const mark = pane && status ? <StatusMark pane={pane} /> : <StageMark stage={state.stage} />;
  const word = status?.label ?? state.word;
  const row: ComponentProps<'button'> = {
    'aria-current': current,
    onClick: pane ? () => hostSession.reveal(pane) : (takeOver || open).run,
    onContextMenu: (event) => openTaskMenu(event, hostSession, task),
  };
  if (rail) {
    const label = `${task.title}: task, ${word}${isIsolated(task.sandbox) || task.attended ? '' : ', no isolation'}`;
    return (
      <button type="button" className="row rail-pane" aria-label={label} title={label} {...row}>
        {mark}
      </button>
    );
  }
  return (
    <li>
      <button type="button" className="row pane-row" {...row}>
        <span className="pane-label">
          {mark}
          <span className="truncate" title={task.title}>
            {task.title}
          </span>
          <span className="pane-detail truncate">task</span>
          <span className="pane-status" data-tone={status?.tone ?? 'quiet'}>
            {word}
          </span>
        </span>
        <span className="pane-message">
          <TaskIsolationMark task={task} />
        </span>
      </button>
    </li>
  );
});
