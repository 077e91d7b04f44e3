import { useCallback } from 'react';
import { stateOfTask } from '../../../client/tasks.ts';
import type { Task } from '../../../protocol/task.ts';
import { useAgentName, useHostList, useHostSession, usePane } from '../app/context.ts';
import { BackToBoard } from '../review/elements.tsx';
import { useResult } from '../ui/result.ts';
import { TaskChanges, useProject, worktreeOf } from './detail/TaskChanges.tsx';
import { StatePill, TaskFacts } from './marks.tsx';
import { openTaskDialog, showTask } from './state.ts';
import { runnerOf } from './words.ts';

/** A task and its alternatives, side by side. */
export function Compare({ task: { id, title, project, alternatives } }: { task: Task }) {
  const { api } = useHostSession().client;
  const tasks = useHostList(({ state }) => [id, ...alternatives].flatMap((each) => state.tasks[each] ?? []));
  const watched = useProject(project, tasks);
  // Only a comparison has their models. Without it, the agents' names do.
  const { value: compared } = useResult(useCallback(() => api.tasks.compare({ task: id }), [api, id]));
  return (
    <>
      <div className="review-bar">
        <BackToBoard />
        <h2 className="truncate">{title}</h2>
      </div>
      <div className="comparison">
        {tasks
          .toSorted((one, other) => one.createdAt.localeCompare(other.createdAt))
          .map((task) => (
            <Alternative
              key={task.id}
              task={task}
              worktree={worktreeOf(task, watched)}
              model={compared?.find((each) => each.id === task.id)?.model}
            />
          ))}
      </div>
    </>
  );
}

interface AlternativeProps {
  task: Task;
  worktree: ReturnType<typeof worktreeOf>;
  model: string | null | undefined;
}

function Alternative({ task, worktree, model }: AlternativeProps) {
  const hostSession = useHostSession();
  const name = [runnerOf(task, useAgentName()), model].filter(Boolean).join(' · ');
  return (
    <section aria-label={name}>
      <div className="review-bar">
        <button
          type="button"
          className="comparison-name truncate"
          title={task.branch}
          onClick={() => showTask(hostSession, task.id)}
        >
          {name}
        </button>
        {task.alternatives.length > 0 && (
          <button
            data-changes
            type="button"
            className="button"
            onClick={() => openTaskDialog(hostSession, { type: 'keep', task: task.id })}
          >
            Keep this one
          </button>
        )}
      </div>
      <div className="comparison-facts">
        <StatePill state={stateOfTask(task, usePane(task.pane))} />
        <TaskFacts task={task} />
        {task.attended && <small className="truncate">{task.branch}</small>}
      </div>
      <TaskChanges task={task} worktree={worktree} narrow />
    </section>
  );
}
