import type { Task } from '../../../../protocol/task.ts';
import { useTask } from '../../app/context.ts';
import { PullRequestForm } from '../../review/dialogs/PullRequestForm.tsx';
import { CloseFooter } from '../../review/elements.tsx';
import { Modal } from '../../ui/Modal.tsx';
import { type TaskDialog, taskDialog } from '../state.ts';
import { KeepForm } from './KeepForm.tsx';
import { MergeForm } from './MergeForm.tsx';
import { ModeChoice } from './ModeChoice.tsx';
import { RemoveForm } from './RemoveForm.tsx';

function TaskPullRequestForm({ task, close }: { task: Task; close(): void }) {
  return <PullRequestForm checkout={{ path: task.files, branch: task.branch }} task={task.id} close={close} />;
}

const DIALOGS = {
  terminal: { label: 'Terminal in the sandbox', Form: ModeChoice },
  merge: { label: 'Merge a task', Form: MergeForm },
  'pull-request': { label: 'Open a pull request', Form: TaskPullRequestForm },
  keep: { label: 'Keep one alternative', Form: KeepForm },
  remove: { label: 'Remove a task', Form: RemoveForm },
};

export function Dialog({ request }: { request: TaskDialog }) {
  const task = useTask(request.task);
  const { label, Form } = DIALOGS[request.type];
  const onClose = () => taskDialog.getSnapshot().open === request && taskDialog.update({ open: null });
  // `m` and Enter merge.
  const focus = request.type === 'merge' ? '[type=submit]' : undefined;
  return (
    <Modal label={label} className="dialog-checkout" focus={focus} onClose={onClose}>
      {(close) =>
        task ? (
          <Form task={task} close={close} />
        ) : (
          <form>
            <h2>There is no task {request.task}</h2>
            <p>It may have been removed.</p>
            <CloseFooter close={close} />
          </form>
        )
      }
    </Modal>
  );
}
