import type { TaskRecord } from '../../features/tasks/record.ts';
import { inMainCheckout, projectRoot } from '../../platform/project.ts';
import type { Services } from '../services/index.ts';

export const projectAt = (path: string): string => inMainCheckout(projectRoot(path)) ?? projectRoot(path);

/** Those of the workspace that holds a directory, or with none of all. */
export function tasksAt({ tasks: { records } }: Services, path: string | undefined): TaskRecord[] {
  const project = path && (records.at(projectRoot(path))?.project ?? projectAt(path));
  return records.all.filter((task) => !project || task.project === project);
}
