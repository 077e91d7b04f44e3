import { useEffect, useLayoutEffect, useRef } from 'react';
import { useDevice, useHostSession, usePane, useTask } from '../app/context.ts';
import { useSource } from '../app/store.ts';
import { TaskView } from './detail/TaskView.tsx';
import { Dialog } from './dialogs/Dialog.tsx';
import { TaskOverview } from './overview/TaskOverview.tsx';
import { Sheet } from './Sheet.tsx';
import { hideSheet, showing, taskDialog } from './state.ts';
import './tasks.css';

/** A sheet goes when another client closes its terminal. */
function useSheet() {
  const request = useSource(showing, ({ sheet }) => sheet);
  const task = useTask(request?.task);
  const takeOver = request?.role === 'take-over';
  const pane = usePane(takeOver ? task?.takenOverIn : request?.pane);
  const gone = takeOver ? task?.status !== 'held' : !pane;
  // Otherwise the task's next take-over, from anywhere, would open it again.
  useEffect(() => void (request && gone && hideSheet()), [request, gone]);
  return request && !gone ? { request, task, pane } : null;
}

export function Tasks() {
  const id = useSource(showing, ({ task }) => task);
  const task = useTask(id);
  const dialog = useSource(taskDialog, ({ open }) => open);
  const sheet = useSheet();
  const page = useRef<HTMLDivElement>(null);
  const { api } = useHostSession().client;
  const visible = useDevice(({ visible }) => visible);
  // Listing has the server ask git which tasks are merged, which may have changed outside Paddock.
  useEffect(() => void (visible && api.tasks.list({}).catch(() => {})), [api, visible]);
  const covered = sheet !== null;
  // biome-ignore lint/correctness/useExhaustiveDependencies: what had the focus leaves with the page before.
  useLayoutEffect(() => {
    if (!covered && document.activeElement === document.body) page.current?.focus();
  }, [covered, task?.id, dialog]);

  return (
    <div className="view tasks">
      <div ref={page} className="view" inert={covered} tabIndex={-1}>
        {task ? <TaskView key={task.id} task={task} /> : <TaskOverview />}
      </div>
      {sheet && <Sheet key={`${sheet.request.task} ${sheet.request.role}`} {...sheet} />}
      {dialog && <Dialog key={JSON.stringify(dialog)} request={dialog} />}
    </div>
  );
}
