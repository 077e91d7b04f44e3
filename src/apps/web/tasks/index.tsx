// The ways into tasks. The shell loads this file at once, so the rest belongs behind `import()`.

import { ListPlus, ListTodo, PanelRightClose, X } from 'lucide-react';
import type { Task } from '../../../protocol/task.ts';
import { deferred } from '../app/deferred.tsx';
import type { Workbench } from '../app/workbench.ts';
import { matching } from '../commands/matching.ts';
import type { Choice } from '../commands/registry.ts';
import type { MenuItem } from '../ui/Menu.tsx';
import { closeSheet, taskMenu } from './actions.ts';
import { BOARD, hideSheet, openTaskDialog, showing, showTask, taskDialog } from './state.ts';
import { kindName, projectName } from './words.ts';

/** The palette has room for other things too. */
const MOST_CHOICES = 8;

export const Tasks = deferred(async () => (await import('./Tasks.tsx')).Tasks);

export const newTask = (workbench: Workbench): MenuItem => ({
  title: 'New task',
  icon: ListPlus,
  run: () => openTaskDialog(workbench, { type: 'new' }),
});

/** What can be done to the sheet or the task in view. */
function choicesInView(workbench: Workbench): Choice[] {
  const { task: id, sheet } = showing.getSnapshot();
  const task = workbench.state.tasks[id ?? ''];
  const items: MenuItem[] = sheet
    ? [
        { title: 'Hide the sheet', icon: PanelRightClose, run: hideSheet },
        {
          title: "Close the sheet's terminal",
          icon: X,
          run: () => workbench.attempt(() => closeSheet(workbench, sheet)),
        },
      ]
    : task
      ? taskMenu(workbench, task).flat()
      : [];
  return items.map((item) => ({ ...item, id: item.title }));
}

export function registerTaskCommands(workbench: Workbench): void {
  const { commands, ui } = workbench;
  const choiceOf = ({ id, title, status, project, sandbox }: Task): Choice => ({
    id,
    title,
    icon: ListTodo,
    detail: [status, kindName(sandbox), projectName(project), id].join(' · '),
    run: () => showTask(workbench, id),
  });
  commands.add({
    ...newTask(workbench),
    id: 'new-task',
    section: 'Workspace',
    detail: 'On its own branch, in a sandbox',
    available: () => workbench.project !== undefined,
  });
  commands.addSource({ id: 'task', title: 'This task', search: (query) => matching(choicesInView(workbench), query) });
  commands.addSource({
    id: 'tasks',
    title: 'Tasks',
    looks: true,
    search: (query) =>
      matching(Object.values(workbench.state.tasks).reverse().map(choiceOf), query).slice(0, MOST_CHOICES),
  });
  // The next visit starts at the board.
  ui.subscribe(() => {
    if (workbench.desk.current !== workbench || ui.getSnapshot().view === 'tasks') return;
    showing.update(BOARD);
    taskDialog.update({ open: null });
  });
}
