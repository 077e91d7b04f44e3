import type { Task } from '../../../../protocol/task.ts';
import { useHostSession } from '../../app/context.ts';
import { Store, useSource } from '../../app/store.ts';
import { useLongSubmit } from '../../review/dialogs/fields.tsx';
import { Failure } from '../../ui/Failure.tsx';
import { TextBox } from '../../ui/TextBox.tsx';

/** By task. A half-written reply outlasts a look at the board. */
const drafts = new Store<Record<string, string>>({});

export function Reply({ task: { id, agent } }: { task: Task }) {
  const hostSession = useHostSession();
  const { api } = hostSession.client;
  const key = hostSession.key(id);
  const text = useSource(drafts, (all) => all[key] ?? '');
  const { busy, error, submit } = useLongSubmit();
  const send = submit(async () => {
    await api.tasks.sendBack({ task: id, text });
    drafts.update({ [key]: '' });
  });
  return (
    <form className="task-reply" data-changes onSubmit={send}>
      <TextBox
        aria-label="Reply"
        placeholder={agent ? 'Reply, and it goes on' : 'Reply, and it runs again with PADDOCK_REPLY'}
        required
        readOnly={busy}
        value={text}
        onChange={({ target }) => drafts.update({ [key]: target.value })}
      />
      <Failure>{error}</Failure>
      <button type="submit" className="button" aria-disabled={busy}>
        Send back
      </button>
    </form>
  );
}
