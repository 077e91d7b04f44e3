// The ways into tasks. The shell loads this file at once, so the rest belongs behind `import()`.

import { ListPlus, ListTodo, PanelRightClose, X } from 'lucide-react';
import type { Task } from '../../../protocol/task.ts';
import { deferred } from '../app/deferred.tsx';
import type { HostSession } from '../app/host-session.ts';
import { matching } from '../commands/matching.ts';
import type { Choice } from '../commands/registry.ts';
import type { MenuItem } from '../ui/Menu.tsx';
import { closeSheet, taskMenu } from './actions.ts';
import { BOARD, hideSheet, openTaskDialog, showing, showTask, taskDialog } from './state.ts';
import { kindName, projectName } from './words.ts';

/** The palette has room for other things too. */
const MOST_CHOICES = 8;

export const Tasks = deferred(async () => (await import('./Tasks.tsx')).Tasks);

export const newTask = (hostSession: HostSession): MenuItem => ({
  title: 'New task',
  icon: ListPlus,
  run: () => openTaskDialog(hostSession, { type: 'new' }),
});

/** What can be done to the sheet or the task in view. */
function choicesInView(hostSession: HostSession): Choice[] {
  const { task: id, sheet } = showing.getSnapshot();
  const task = id ? hostSession.state.tasks[id] : undefined;
  const items: MenuItem[] = sheet
    ? [
        { title: 'Hide the sheet', icon: PanelRightClose, run: hideSheet },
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
  const { commands, ui } = hostSession;
  const choiceOf = ({ id, title, status, project, sandbox }: Task): Choice => ({
    id,
    title,
    icon: ListTodo,
    detail: [status, kindName(sandbox), projectName(project), id].join(' · '),
    run: () => showTask(hostSession, id),
  });
  commands.add({
    ...newTask(hostSession),
    id: 'new-task',
    section: 'Workspace',
    detail: 'On its own branch, in a sandbox',
    available: () => hostSession.project !== undefined,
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
  // The next visit starts at the board.
  ui.subscribe(() => {
    if (hostSession.appWindow.current !== hostSession || ui.getSnapshot().view === 'tasks') return;
    showing.update(BOARD);
    taskDialog.update({ open: null });
  });
}
