// The ways into tasks. The shell loads this file at once, so the rest belongs behind `import()`.

import { ListTodo, PanelRightClose, X } from 'lucide-react';
import type { Task } from '../../../protocol/task.ts';
import { deferred } from '../app/deferred.tsx';
import type { HostSession } from '../app/host-session.ts';
import { matching } from '../commands/matching.ts';
import type { Choice } from '../commands/registry.ts';
import type { MenuItem } from '../ui/Menu.tsx';
import { closeSheet, taskMenu } from './actions.ts';
import { hideSheet, showsTasks, showTask } from './state.ts';
import { kindName, projectName } from './words.ts';

/** The palette has room for other things too. */
const MOST_CHOICES = 8;

export const Tasks = deferred(async () => (await import('./Tasks.tsx')).Tasks);

/** What can be done to the sheet or the task in view. */
function choicesInView(hostSession: HostSession): Choice[] {
  if (!showsTasks(hostSession)) return [];
  const { task: id, sheet } = hostSession.ui.getSnapshot();
  const task = id ? hostSession.state.tasks[id] : undefined;
  const items: MenuItem[] = sheet
    ? [
        { title: 'Hide the sheet', icon: PanelRightClose, run: () => hideSheet(hostSession) },
        {
          title: "Close the sheet's terminal",
          icon: X,
          run: () => hostSession.attempt(() => closeSheet(hostSession, sheet)),
        },
      ]
    : task
      ? taskMenu(hostSession, task).flat()
      : [];
  return items.map((item) => ({ ...item, id: item.title }));
}

export function registerTaskCommands(hostSession: HostSession): void {
  const { commands } = hostSession;
  const choiceOf = ({ id, title, status, project, sandbox }: Task): Choice => ({
    id,
    title,
    icon: ListTodo,
    detail: [status, kindName(sandbox), projectName(project), id].join(' · '),
    run: () => showTask(hostSession, id),
  });
  commands.addSource({
    id: 'task',
    title: 'This task',
    search: (query) => matching(choicesInView(hostSession), query),
  });
  commands.addSource({
    id: 'tasks',
    title: 'Tasks',
    readOnly: true,
    search: (query) =>
      matching(Object.values(hostSession.state.tasks).reverse().map(choiceOf), query).slice(0, MOST_CHOICES),
  });
}
