import {
  Ban,
  Columns3,
  FileDiff,
  GitMerge,
  GitPullRequest,
  Link,
  ListChecks,
  ListTodo,
  MessageSquare,
  RotateCcw,
  RotateCw,
  ScanEye,
  SquareTerminal,
  Trash2,
  Wrench,
} from 'lucide-react';
import type { MouseEvent } from 'react';
import { stateOfTask } from '../../../client/tasks.ts';
import { type Task, type TaskAction, type TerminalMode, terminalLink } from '../../../protocol/task.ts';
import { device } from '../app/device.ts';
import type { HostSession } from '../app/host-session.ts';
import { counted } from '../ui/counted.ts';
import { type MenuItem, openContextMenu } from '../ui/Menu.tsx';
import { roomIn } from '../xterm/room.ts';
import {
  hideSheet,
  openTaskDialog,
  SHEET_WIDTH,
  type SheetRequest,
  showSheet,
  showTask,
  type TaskDialog,
} from './state.ts';

/** What can be done to a task. One that the server does not allow now is false. */
export function taskActions(hostSession: HostSession, task: Task) {
  const { id, status, actions, alternatives, pullRequest } = task;
  const { tasks } = hostSession.client.api;
  const when = (action: TaskAction, item: MenuItem) => actions.includes(action) && item;
  const ask = (type: TaskDialog['type']) => () => openTaskDialog(hostSession, { type, task: id });
  const attempt = (action: () => Promise<unknown>) => () => hostSession.attempt(action);
  const cancel = attempt(() => tasks.cancel({ task: id }));
  return {
    open: { title: 'Open', icon: ListTodo, run: () => showTask(hostSession, id) },
    review: { title: 'Review', icon: FileDiff, run: () => showTask(hostSession, id, 'changes') },
    compare: alternatives.length > 0 && {
      title: 'Compare',
      icon: Columns3,
      run: () => hostSession.showView('compare', { task: id }),
    },
    terminal: {
      title: task.checkout === 'clone' ? 'Terminal in the sandbox' : 'Terminal in its checkout',
      icon: SquareTerminal,
      run: ask('terminal'),
    },
    takeOver: when('close', {
      title: 'Back to the shell',
      icon: SquareTerminal,
      run: () => showTakeOver(hostSession, task),
    }),
    link: {
      title: 'Copy the terminal link',
      icon: Link,
      run: attempt(() => navigator.clipboard.writeText(terminalLink(task))),
    },
    check: when('check', { title: 'Run the check', icon: ListChecks, run: attempt(() => tasks.check({ task: id })) }),
    fix: when('fix', { title: 'Have it fixed', icon: Wrench, run: attempt(() => tasks.fix({ task: id })) }),
    merge: when('merge', { title: 'Merge', icon: GitMerge, run: ask('merge') }),
    pullRequest: status !== 'queued' &&
      status !== 'done' && {
        title:
          pullRequest?.state === 'open' || pullRequest?.state === 'draft'
            ? 'Update the pull request…'
            : 'Open a pull request…',
        icon: GitPullRequest,
        run: ask('pull-request'),
      },
    retry:
      status === 'failed' &&
      when('retry', { title: 'Retry', icon: RotateCw, run: attempt(() => tasks.sendBack({ task: id })) }),
    stopMerging: task.merging && { title: 'Stop merging', icon: Ban, run: cancel },
    cancel: when('cancel', { title: 'Cancel the task', icon: Ban, run: cancel }),
    // Removing an attended task's checkout stops what runs there, and its form lists that.
    remove: (task.attended || actions.includes('remove')) && { title: 'Remove', icon: Trash2, run: ask('remove') },
  };
}

/** The one thing that moves it on. False while it needs nothing of the user. */
export function nextAction(hostSession: HostSession, task: Task): MenuItem | false {
  const pane = task.pane ? hostSession.state.panes[task.pane] : undefined;
  const { stage, tone } = stateOfTask(task, pane);
  const { review, compare, takeOver, fix, retry, stopMerging, remove } = taskActions(hostSession, task);
  if (stage === 'ready') return compare || review;
  if (hostSession.observing) return false;
  if (stage === 'merging') return stopMerging;
  if (stage === 'done') return remove;
  if (stage !== 'needs-you') return false;
  const restore = pane?.restorable && {
    title: 'Restore…',
    icon: RotateCcw,
    run: () => hostSession.openDialog({ type: 'restore' }),
  };
  const answer = pane &&
    tone === 'attention' && {
      title: pane.state === 'blocked' ? 'Answer' : 'Open',
      icon: MessageSquare,
      run: () => hostSession.reveal(pane),
    };
  const reply = { title: 'Reply', icon: MessageSquare, run: () => showTask(hostSession, task.id, 'summary') };
  return takeOver || restore || answer || fix || retry || reply;
}

/** One for each agent that can read a diff. Its findings become line comments. */
function secondOpinions(hostSession: HostSession, { id, diff }: Task): MenuItem[] {
  const { client, ui } = hostSession;
  const readers = ui.getSnapshot().agents?.filter(({ visible, capabilities }) => visible && capabilities.oneShot) ?? [];
  return (diff.files > 0 ? readers : []).map(({ id: agent, name }) => ({
    title: `Have ${name} review it`,
    icon: ScanEye,
    run: () =>
      hostSession.attempt(async () => {
        ui.update({ notice: `${name} is reading the diff…` });
        const { comments, remarks } = await client.api.tasks
          .reviewBy({ task: id, agent })
          .finally(() => ui.update({ notice: null }));
        ui.update({ notice: `${name} left ${counted(comments.length, 'comment')}. ${remarks ?? ''}` });
      }),
  }));
}

export function taskMenu(hostSession: HostSession, task: Task): MenuItem[][] {
  const can = taskActions(hostSession, task);
  const { view, task: shown } = hostSession.ui.getSnapshot();
  const onItsPage = view === 'task' && shown === task.id;
  const ways = onItsPage ? [can.compare] : [can.open, can.review, can.compare];
  const changes = [
    [can.takeOver, can.terminal, can.link],
    [can.check, can.fix, ...(onItsPage ? secondOpinions(hostSession, task) : [])],
    [can.merge, can.pullRequest, can.stopMerging, can.retry, can.cancel, can.remove],
  ];
  return [ways, ...(hostSession.observing ? [] : changes)].map((items) => items.filter((item) => item !== false));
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
export async function closeSheet(hostSession: HostSession, sheet: SheetRequest): Promise<void> {
  const { client, ui } = hostSession;
  const { role, task, pane } = sheet;
  if (role === 'take-over' && task) ui.update({ notice: (await client.api.tasks.close({ task })).notice });
  else if (pane) await client.api.panes.stop({ pane });
  if (ui.getSnapshot().sheet === sheet) hideSheet(hostSession);
}
