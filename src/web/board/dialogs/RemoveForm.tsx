import { useState } from 'react';
import type { Task } from '../../../protocol/task.ts';
import { useWorkbench } from '../../app/context.ts';
import { Tick, useLongSubmit } from '../../review/dialogs/fields.tsx';
import { Failure } from '../../ui/Failure.tsx';
import { IsolationWarning } from '../marks.tsx';

export function RemoveForm({ task, close }: { task: Task; close(): void }) {
  const { api } = useWorkbench().client;
  const [force, setForce] = useState(false);
  const { busy, error, submit } = useLongSubmit();
  const remove = submit(() => api.tasks.remove({ task: task.id, force }).then(close));
  return (
    <form onSubmit={remove}>
      <h2>Remove “{task.title}”?</h2>
      <IsolationWarning kind={task.sandbox} />
      <p>
        This deletes its files, ignored ones too, and its conversation for good. Its branch {task.branch} stays
        {task.uncommitted ? `, as does the copy of its uncommitted changes in ${task.uncommitted.ref}` : ''}.
      </p>
      <Failure>{error}</Failure>
      {(error || force) && (
        <Tick checked={force} onChange={setForce}>
          Remove it even if its work cannot be saved
        </Tick>
      )}
      <footer>
        <button type="button" className="button" onClick={close}>
          Cancel
        </button>
        <button type="submit" className="button destructive" aria-disabled={busy}>
          Remove
        </button>
      </footer>
    </form>
  );
}
