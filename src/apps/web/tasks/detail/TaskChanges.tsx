import { subjectOf, type Task } from '../../../../protocol/task.ts';
import { Changes } from '../../review/changes/Changes.tsx';
import { useRepository } from '../../review/watch.ts';

/** The repository of a project's tasks, which is kept up to date for those that have a linked worktree. */
export const useProject = (project: string, tasks: Task[]) =>
  useRepository(project, { only: tasks.flatMap(({ checkout, files }) => (checkout === 'worktree' ? files : [])) });

/** A task's linked worktree. A clone has none, nor has a task that is yet to start. */
export function worktreeOf({ files }: Task, { repository, revisions }: ReturnType<typeof useProject>) {
  const checkout = repository?.checkouts.find(({ path, error }) => path === files && !error);
  return repository && checkout && { repository, checkout, revision: revisions?.[files] };
}

interface Props {
  task: Task;
  worktree: ReturnType<typeof worktreeOf>;
  narrow?: boolean;
}

/** A worktree's changes follow its files, and can be staged or discarded. A clone's are as they were last saved. */
export function TaskChanges({ task, worktree, narrow }: Props) {
  const { commits, uncommitted, status, statusSince, checkout, base } = task;
  const saved = Date.parse(statusSince) + commits + (uncommitted?.count ?? 0);
  const onlyUncommitted = worktree ? worktree.checkout.ahead === 0 && status !== 'done' : commits === 0 && uncommitted;
  return (
    <>
      {status === 'running' && checkout === 'clone' && (
        <p className="problem">This is what was last saved. Newer work shows when the task stops.</p>
      )}
      <Changes
        subject={subjectOf(task)}
        readOnly={checkout === 'clone'}
        revision={checkout === 'clone' ? saved : worktree?.revision}
        scope={onlyUncommitted && !(narrow && worktree) ? 'uncommitted' : 'base'}
        base={worktree?.checkout.base ?? base}
        narrow={narrow}
      />
    </>
  );
}
