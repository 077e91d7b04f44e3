import { useEffect, useLayoutEffect, useRef } from 'react';
import { useDevice, useHostSession, useOnline, usePane, useTask, useUi } from '../app/context.ts';
import { useSource } from '../app/store.ts';
import { Board } from './board/Board.tsx';
import { Compare } from './Compare.tsx';
import { TaskPage } from './detail/TaskPage.tsx';
import { Dialog } from './dialogs/Dialog.tsx';
import { Sheet } from './Sheet.tsx';
import { hideSheet, taskDialog } from './state.ts';
import './tasks.css';

/** A sheet goes when another client closes its terminal. */
function useSheet() {
  const hostSession = useHostSession();
  const request = useUi(({ sheet }) => sheet);
  const task = useTask(request?.task);
  const takeOver = request?.role === 'take-over';
  const pane = usePane(takeOver ? task?.takenOverIn : request?.pane);
  const gone = takeOver ? task?.status !== 'held' : !pane;
  // Otherwise the task's next take-over, from anywhere, would open it again.
  useEffect(() => void (request && gone && hideSheet(hostSession)), [hostSession, request, gone]);
  return request && !gone ? { request, task, pane } : null;
}

/** The board, a task's page or a comparison. The board also stands in for a task that has gone. */
export function Tasks({ view }: { view: 'board' | 'task' | 'compare' }) {
  const task = useTask(useUi(({ task }) => task));
  const dialog = useSource(taskDialog, ({ open }) => open);
  const sheet = useSheet();
  const page = useRef<HTMLDivElement>(null);
  const { appWindow, client, ui } = useHostSession();
  const visible = useDevice(({ visible }) => visible);
  const gone = useOnline() && !task && view !== 'board';
  useEffect(() => void (gone && ui.update({ view: 'board', task: null, tab: null })), [ui, gone]);
  // Asking for tasks has the server ask git whether they are merged, which may have changed outside Paddock.
  const shown = task?.id;
  useEffect(() => {
    if (!visible) return;
    if (shown) client.api.tasks.get({ task: shown }).catch(() => {});
    else for (const host of appWindow.hostSessions) host.client.api.tasks.list({}).catch(() => {});
  }, [appWindow, client, visible, shown]);
  // The next visit must not open on this one's dialog.
  useEffect(
    () => () => {
      if (appWindow.current.ui.getSnapshot().view !== 'board') taskDialog.update({ open: null });
    },
    [appWindow],
  );
  const covered = sheet !== null;
  // biome-ignore lint/correctness/useExhaustiveDependencies: what had the focus leaves with the page before.
  useLayoutEffect(() => {
    const target = page.current?.querySelector<HTMLElement>('.task-page') ?? page.current;
    if (!covered && document.activeElement === document.body) target?.focus();
  }, [covered, task?.id, dialog]);
  return (
    <div className="view tasks">
      <div ref={page} className="view" inert={covered} tabIndex={-1}>
        {!task && <Board />}
        {task && (view === 'compare' ? <Compare task={task} /> : <TaskPage key={task.id} task={task} />)}
      </div>
      {sheet && <Sheet key={`${sheet.request.task} ${sheet.request.role}`} {...sheet} />}
      {dialog && <Dialog key={JSON.stringify(dialog)} request={dialog} />}
    </div>
  );
}
