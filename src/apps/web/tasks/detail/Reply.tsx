import type { Task } from '../../../../protocol/task.ts';
import { useHostSession } from '../../app/context.ts';
import { useLongSubmit } from '../../review/dialogs/fields.tsx';
import { Failure } from '../../ui/Failure.tsx';
import { keepText, useKeptText } from '../../ui/kept-text.ts';
import { TextBox } from '../../ui/TextBox.tsx';

export function Reply({ task: { id, agent, actions } }: { task: Task }) {
  const hostSession = useHostSession();
  const { api } = hostSession.client;
  const key = `reply ${hostSession.key(id)}`;
  const text = useKeptText(key);
  const { busy, error, submit } = useLongSubmit();
  const send = submit(async () => {
    await api.tasks.sendBack({ task: id, text });
    keepText(key, '');
  });
  // A task that moves on must not take a half-written reply from under the user's keys.
  if (!actions.includes('reply') && !text) return null;
  return (
    <form className="task-reply" data-changes onSubmit={send}>
      <TextBox
        aria-label="Reply"
        placeholder={
          agent ? 'Tell the agent what to do next' : 'Run the command again, with this text in PADDOCK_REPLY'
        }
        required
        readOnly={busy}
        value={text}
        onChange={({ target }) => keepText(key, target.value)}
      />
      <Failure>{error}</Failure>
      <button type="submit" className="button" aria-disabled={busy}>
        Send back
      </button>
    </form>
  );
}
