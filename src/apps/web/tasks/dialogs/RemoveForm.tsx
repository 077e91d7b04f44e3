import { useState } from 'react';
import type { Task } from '../../../../protocol/task.ts';
import { useHostSession } from '../../app/context.ts';
import { tellOfRemoval } from '../../review/actions.ts';
import { Tick, useLongSubmit } from '../../review/dialogs/fields.tsx';
import { RemoveForm as RemoveCheckout } from '../../review/dialogs/RemoveForm.tsx';
import { Failure } from '../../ui/Failure.tsx';
import { IsolationWarning } from '../marks.tsx';

interface Props {
  task: Task;
  close(): void;
}

export function RemoveForm({ task, close }: Props) {
  if (!task.attended) return <RemoveQueued task={task} close={close} />;
  return <RemoveCheckout checkout={{ path: task.files, branch: task.branch }} name={`“${task.title}”`} close={close} />;
}

function RemoveQueued({ task, close }: Props) {
  const hostSession = useHostSession();
  const [force, setForce] = useState(false);
  const { busy, error, submit } = useLongSubmit();
  const remove = submit(async () => {
    const { notice } = await hostSession.client.api.tasks.remove({ task: task.id, force });
    close();
    tellOfRemoval(hostSession, `“${task.title}”`, notice);
  });
  return (
    <form onSubmit={remove}>
      <h2>Remove “{task.title}”?</h2>
      <IsolationWarning kind={task.sandbox} />
      <p>
        It goes to the trash, from where it can be restored for 14 days. Its branch {task.branch} stays, as do its
        conversations.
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
