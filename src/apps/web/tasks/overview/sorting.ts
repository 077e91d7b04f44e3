import { TASK_STATUSES, type Task, type TaskStatus } from '../../../../protocol/task.ts';

export interface Filter {
  /** Empty for every project. */
  project: string;
  text: string;
}

/** Newest first. Every word must be in the title, the branch, the agent or the id. */
export function filtered(tasks: Task[], { project, text }: Filter): Task[] {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = ({ title, branch, agent, id }: Task) =>
    words.every((word) => [title, branch, agent, id].join(' ').toLowerCase().includes(word));
  return tasks
    .filter((task) => (!project || task.project === project) && matches(task))
    .sort((a, b) => Date.parse(b.createdAt) - Date.parse(a.createdAt));
}

/** Of tasks that come newest first. The queue has its oldest at the top, and the others the latest to arrive. */
export function columnsOf(tasks: Task[]): Record<TaskStatus, Task[]> {
  const columnOf = (status: TaskStatus) => {
    const column = tasks.filter((task) => task.status === status);
    return status === 'queued'
      ? column.reverse()
      : column.sort((a, b) => Date.parse(b.statusSince) - Date.parse(a.statusSince));
  };
  return Object.fromEntries(TASK_STATUSES.map((status) => [status, columnOf(status)])) as Record<TaskStatus, Task[]>;
}
