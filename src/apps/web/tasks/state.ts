import type { Pane } from '../../../protocol/pane.ts';
import type { PaneSandbox } from '../../../protocol/task.ts';
import type { HostSession } from '../app/host-session.ts';
import { remembered, Store } from '../app/store.ts';

export type TaskTab = 'summary' | 'pane' | 'changes';

/** A take-over is named by its task alone: it outlasts its shell, and may go on in another. */
export interface SheetRequest extends Pick<PaneSandbox, 'role' | 'task'> {
  pane: string | null;
}

/** In pixels, where there is room. */
export const SHEET_WIDTH = 920;

interface Showing {
  /** Null for the board. */
  task: string | null;
  /** Null for the one that suits the task as it opens. */
  tab: TaskTab | null;
  sheet: SheetRequest | null;
}

export const BOARD: Showing = { task: null, tab: null, sheet: null };

/** What the view of tasks shows. It comes back after a reload. */
export const showing = remembered<Showing>('paddock.tasks', BOARD);

export type TaskDialog = { type: 'new' } | { type: 'terminal' | 'merge' | 'remove'; task: string };

export const taskDialog = new Store<{ open: TaskDialog | null }>({ open: null });

export function showTask(hostSession: HostSession, task: string | null, tab: TaskTab | null = null): void {
  hostSession.showView('tasks');
  if (task !== showing.getSnapshot().task || tab) showing.update({ task, tab });
  hideSheet();
}

export function openTaskDialog(hostSession: HostSession, open: TaskDialog): void {
  hostSession.showView('tasks');
  taskDialog.update({ open });
}

/** The board stays under a sheet that is opened from it. From anywhere else, the sheet's task goes there. */
export function showSheet(hostSession: HostSession, sheet: SheetRequest): void {
  const inOverview = hostSession.ui.getSnapshot().view === 'tasks' && showing.getSnapshot().task === null;
  showTask(hostSession, inOverview ? null : sheet.task);
  showing.update({ sheet });
}

export const hideSheet = (): void => showing.update({ sheet: null });

/** Panes in sandboxes are in no layout: a task's own is in its view, and any other in a sheet. */
export function showSandboxed(hostSession: HostSession, { id }: Pane, { role, task }: PaneSandbox): void {
  if (role === 'agent') showTask(hostSession, task, 'pane');
  else showSheet(hostSession, { role, task, pane: id });
}
