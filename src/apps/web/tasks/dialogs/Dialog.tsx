import type { Task } from '../../../../protocol/task.ts';
import { useHost } from '../../app/context.ts';
import { CloseFooter } from '../../review/elements.tsx';
import { Modal } from '../../ui/Modal.tsx';
import { type TaskDialog, taskDialog } from '../state.ts';
import { MergeForm } from './MergeForm.tsx';
import { ModeChoice } from './ModeChoice.tsx';
import { NewTaskForm } from './NewTaskForm.tsx';
import { RemoveForm } from './RemoveForm.tsx';

const OF_TASK = { terminal: ModeChoice, merge: MergeForm, remove: RemoveForm };

const LABELS: Record<TaskDialog['type'], string> = {
  new: 'New task',
  terminal: 'Terminal in the sandbox',
  merge: 'Merge a task',
  remove: 'Remove a task',
};

function content(request: TaskDialog, task: Task | undefined, close: () => void) {
  if (request.type === 'new') return <NewTaskForm close={close} />;
  const Form = OF_TASK[request.type];
  return task ? (
    <Form task={task} close={close} />
  ) : (
    <form>
      <h2>There is no task {request.task}</h2>
      <p>It may have been removed.</p>
      <CloseFooter close={close} />
    </form>
  );
}

export function Dialog({ request }: { request: TaskDialog }) {
  const task = useHost(({ state }) =>
    'task' in request && Object.hasOwn(state.tasks, request.task) ? state.tasks[request.task] : undefined,
  );
  const onClose = () => taskDialog.getSnapshot().open === request && taskDialog.update({ open: null });
  return (
    <Modal label={LABELS[request.type]} className="dialog-checkout" onClose={onClose}>
      {(close) => content(request, task, close)}
    </Modal>
  );
}
