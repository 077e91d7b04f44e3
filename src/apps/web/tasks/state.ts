import type { Pane } from '../../../protocol/pane.ts';
import type { PaneSandbox } from '../../../protocol/task.ts';
import type { HostSession } from '../app/host-session.ts';
import { Store } from '../app/store.ts';

export type TaskTab = 'summary' | 'agent' | 'changes' | 'check' | 'preview';

/** A take-over is named by its task alone: it outlasts its shell, and may go on in another. */
export interface SheetRequest extends Pick<PaneSandbox, 'role' | 'task'> {
  pane: string | null;
}

/** In pixels, where there is room. */
export const SHEET_WIDTH = 920;

export interface TaskDialog {
  type: 'terminal' | 'merge' | 'pull-request' | 'keep' | 'remove';
  task: string;
}

export const taskDialog = new Store<{ open: TaskDialog | null }>({ open: null });

export function showTask(hostSession: HostSession, task: string, tab: TaskTab | null = null): void {
  hostSession.showView('task', { task, tab });
}

/** Whether the board, a task's page or a comparison of this host is in front. */
export function showsTasks(hostSession: HostSession): boolean {
  const { view } = hostSession.ui.getSnapshot();
  return hostSession.appWindow.current === hostSession && (view === 'board' || view === 'task' || view === 'compare');
}

export function openTaskDialog(hostSession: HostSession, open: TaskDialog): void {
  if (!showsTasks(hostSession)) hostSession.showView('board', { tab: 'tasks' });
  taskDialog.update({ open });
}

/** The board stays under a sheet that is opened from it. From anywhere else, the sheet's task goes there. */
export function showSheet(hostSession: HostSession, sheet: SheetRequest): void {
  const { view, task, tab } = hostSession.appWindow.current.ui.getSnapshot();
  if (view === 'board' || !sheet.task) hostSession.showView('board', { tab: 'tasks', sheet });
  else hostSession.showView('task', { task: sheet.task, tab: task === sheet.task ? tab : null, sheet });
}

export const hideSheet = ({ ui }: HostSession): void => ui.update({ sheet: null });

/** Panes in sandboxes are in no layout: a task's own is on its page, and any other in a sheet. */
export function showSandboxed(hostSession: HostSession, { id }: Pane, { role, task }: PaneSandbox): void {
  if (role === 'agent' && task) showTask(hostSession, task, 'agent');
  else showSheet(hostSession, { role, task, pane: id });
}
