import { Ban, FileDiff, GitMerge, Link, ListTodo, RotateCw, SquareTerminal, Trash2 } from 'lucide-react';
import type { MouseEvent } from 'react';
import { type Task, type TaskAction, type TerminalMode, terminalLink } from '../../../protocol/task.ts';
import { device } from '../app/device.ts';
import type { HostSession } from '../app/host-session.ts';
import { type MenuItem, openContextMenu } from '../ui/Menu.tsx';
import { roomIn } from '../xterm/room.ts';
import { hideSheet, openTaskDialog, SHEET_WIDTH, type SheetRequest, showing, showSheet, showTask } from './state.ts';

/** What can be done to a task. One that the server does not allow now is false. */
export function taskActions(hostSession: HostSession, task: Task) {
  const { id, status, actions } = task;
  const { tasks } = hostSession.client.api;
  const when = (action: TaskAction, item: MenuItem) => actions.includes(action) && item;
  const ask = (type: 'terminal' | 'merge' | 'remove') => () => openTaskDialog(hostSession, { type, task: id });
  const attempt = (action: () => Promise<unknown>) => () => hostSession.attempt(action);
  return {
    open: { title: 'Open', icon: ListTodo, run: () => showTask(hostSession, id) },
    review: { title: 'Review the changes', icon: FileDiff, run: () => showTask(hostSession, id, 'changes') },
    terminal: {
      title: task.checkout === 'clone' ? 'Terminal in the sandbox' : 'Terminal in its checkout',
      icon: SquareTerminal,
      run: ask('terminal'),
    },
    takeOver: when('close', {
      title: 'Back to the take-over',
      icon: SquareTerminal,
      run: () => showTakeOver(hostSession, task),
    }),
    link: {
      title: 'Copy the terminal link',
      icon: Link,
      run: attempt(() => navigator.clipboard.writeText(terminalLink(task))),
    },
    merge: when('merge', { title: 'Merge', icon: GitMerge, run: ask('merge') }),
    retry:
      status === 'failed' &&
      when('retry', { title: 'Retry', icon: RotateCw, run: attempt(() => tasks.sendBack({ task: id })) }),
    cancel: when('cancel', {
      title: 'Cancel the task',
      icon: Ban,
      run: attempt(() => tasks.cancel({ task: id })),
    }),
    remove: when('remove', { title: 'Remove', icon: Trash2, run: ask('remove') }),
  };
}

export function taskMenu(hostSession: HostSession, task: Task): MenuItem[][] {
  const { open, review, terminal, takeOver, link, merge, retry, cancel, remove } = taskActions(hostSession, task);
  if (hostSession.observing) return [[open, review]];
  return [
    showing.getSnapshot().task === task.id ? [] : [open, review],
    [takeOver, terminal, link],
    [merge, retry, cancel, remove],
  ].map((items) => items.filter((item) => item !== false));
}

export const menuLabel = ({ title }: Task): string => `Actions for ${title}`;

export const openTaskMenu = (event: MouseEvent, hostSession: HostSession, task: Task): void =>
  openContextMenu(event, menuLabel(task), taskMenu(hostSession, task));

function showTakeOver(hostSession: HostSession, { id, takenOverIn }: Task): void {
  const pane = takenOverIn && hostSession.state.panes[takenOverIn];
  if (pane) hostSession.reveal(pane);
  else showSheet(hostSession, { role: 'take-over', task: id, pane: null });
}

/** A shell draws its prompt twice if its width changes. Its height is put right once the sheet is there. */
function roomInSheet() {
  const { clientWidth, clientHeight: height } = document.querySelector('.pane-areas') as HTMLElement;
  return roomIn({ width: Math.min(clientWidth, SHEET_WIDTH), height });
}

/** Gives the task's running shell of that mode, or else starts one. */
export async function terminalOf({ client, state }: HostSession, task: string, mode: TerminalMode) {
  const takenOverIn = mode === 'take-over' && state.tasks[task]?.takenOverIn;
  const earlier = Object.values(state.panes).filter(
    ({ id, sandbox }) => id === takenOverIn || (sandbox?.task === task && sandbox.role === mode),
  );
  const running = earlier.find(({ exitCode }) => exitCode === null);
  if (running) return running;
  // Stopping a take-over's pane would close it. The server replaces that one itself.
  if (mode === 'inspect') await Promise.all(earlier.map(({ id }) => client.api.panes.stop({ pane: id })));
  return client.api.tasks.open({ task, mode, size: roomInSheet(), scheme: device.getSnapshot().scheme });
}

/** If a take-over's commits cannot be saved this fails, and the sheet stays. */
export async function closeSheet({ client, ui }: HostSession, sheet: SheetRequest): Promise<void> {
  const { role, task, pane } = sheet;
  if (role === 'take-over' && task) ui.update({ notice: (await client.api.tasks.close({ task })).notice });
  else if (pane) await client.api.panes.stop({ pane });
  if (showing.getSnapshot().sheet === sheet) hideSheet();
}
