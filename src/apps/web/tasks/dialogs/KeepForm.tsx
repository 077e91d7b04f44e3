import type { Task } from '../../../../protocol/task.ts';
import { useAgentName, useHostSession } from '../../app/context.ts';
import { Footer } from '../../dialogs/form-controls.tsx';
import { useLongSubmit } from '../../review/dialogs/fields.tsx';
import { counted } from '../../ui/counted.ts';
import { Failure } from '../../ui/Failure.tsx';
import { showTask } from '../state.ts';
import { runnerOf } from '../words.ts';

export function KeepForm({ task, close }: { task: Task; close(): void }) {
  const hostSession = useHostSession();
  const { busy, error, submit, isOpen } = useLongSubmit();
  const keep = submit(async () => {
    // Its own page stays whatever becomes of the others.
    showTask(hostSession, task.id, 'changes');
    const { removed } = await hostSession.client.api.tasks.pick({ task: task.id });
    const notices = removed.flatMap(({ notice }) => notice ?? []);
    hostSession.ui.update({
      notice: [`${counted(removed.length, 'alternative')} went to the trash.`, ...notices].join(' '),
    });
    if (isOpen()) close();
  });
  return (
    <form onSubmit={keep}>
      <h2>Keep the work of {runnerOf(task, useAgentName())}?</h2>
      <p>
        The others are stopped, and go to the trash, from where they can be restored for 14 days. Their branches stay.
      </p>
      <Failure>{error}</Failure>
      <Footer action="Keep it" busy={busy} close={close} />
    </form>
  );
}
