import { GitFork, Pin, PinOff } from 'lucide-react';
import { useState } from 'react';
import type { Conversation } from '../../../protocol/conversation.ts';
import { useAgentName, useHostSession, usePane, useUi } from '../app/context.ts';
import { device } from '../app/device.ts';
import { Failure } from '../ui/Failure.tsx';
import { FormDialog } from '../ui/FormDialog.tsx';
import { useSubmit } from '../ui/submit.ts';

type Question = { about: 'unpin' } | { about: 'recreate'; fork: boolean; path: string; branch: string };

/** What can be done with a conversation. `onPinned` gets it as it then is, or null if that deleted its only copy. */
export function Actions({
  conversation,
  onPinned,
}: {
  conversation: Conversation;
  onPinned(now: Conversation | null): void;
}) {
  const hostSession = useHostSession();
  const { history } = hostSession.client.api;
  const { id, pinned, copyOnly } = conversation;
  const name = useAgentName()(conversation.agent);
  const agents = useUi(({ agents }) => agents);
  const can = copyOnly ? undefined : agents?.find(({ id }) => id === conversation.agent)?.capabilities;
  const open = usePane(conversation.pane ?? undefined);
  const { busy, error, submit } = useSubmit();
  const [question, setQuestion] = useState<Question | null>(null);

  const resume = async (fork: boolean, recreate = false) => {
    const resumed = await history.resume({ conversation: id, fork, recreate, scheme: device.getSnapshot().scheme });
    if (!resumed.pane) return setQuestion({ about: 'recreate', fork, ...resumed.recreatable });
    hostSession.ui.update({ notice: resumed.notice });
    // A launch can take seconds. If the user has gone elsewhere meanwhile, their keys must not follow it.
    if (hostSession.ui.getSnapshot().view === 'history') hostSession.reveal(resumed.pane);
  };
  const pin = async () => {
    const now = await history.pin({ conversation: id, pinned: !pinned });
    onPinned(copyOnly ? null : now);
  };
  const common = { type: 'button', 'aria-disabled': busy } as const;

  return (
    <>
      <div className="reader-actions">
        <button
          data-changes
          {...common}
          className="button"
          onClick={copyOnly ? () => setQuestion({ about: 'unpin' }) : submit(pin)}
        >
          {pinned ? <PinOff /> : <Pin />}
          {pinned ? 'Unpin' : 'Pin'}
        </button>
        {can?.fork && (
          <button data-changes {...common} className="button" onClick={submit(() => resume(true))}>
            <GitFork />
            Fork
          </button>
        )}
        {open && (
          <button type="button" className="button primary" onClick={() => hostSession.reveal(open)}>
            Go to {open.name}
          </button>
        )}
        {!open && can?.resume && (
          <button data-changes {...common} className="button primary" onClick={submit(() => resume(false))}>
            Resume
          </button>
        )}
      </div>
      {agents && !can && (
        <p className="caption reader-note">
          {copyOnly ? `${name} has deleted this conversation` : `${name} is not installed`}, so it can only be read.
        </p>
      )}
      <Failure>{error}</Failure>
      {question?.about === 'unpin' && (
        <FormDialog
          title="Delete the only copy?"
          action="Unpin and delete"
          destructive
          submit={pin}
          onClose={() => setQuestion(null)}
        >
          {name} has deleted this conversation. Unpinning deletes the pinned copy too, and cannot be undone.
        </FormDialog>
      )}
      {question?.about === 'recreate' && (
        <FormDialog
          title="Make its checkout again?"
          action={`Check out and ${question.fork ? 'fork' : 'resume'}`}
          submit={() => resume(question.fork, true)}
          onClose={() => setQuestion(null)}
        >
          {question.path} is gone, and {name} cannot continue this conversation elsewhere. Paddock can check the branch{' '}
          {question.branch} out there again.
        </FormDialog>
      )}
    </>
  );
}
