import { Clock, Copy, Hourglass, TriangleAlert, X } from 'lucide-react';
import { useMemo } from 'react';
import { briefLabel } from '../../../client/names.ts';
import { sendAnyway } from '../../../client/restore.ts';
import type { QueuedPrompt } from '../../../protocol/inbox.ts';
import type { Pane } from '../../../protocol/pane.ts';
import { useHost, useHostSession, usePane } from '../app/context.ts';
import { clockTime } from '../ui/Age.tsx';
import { Failure } from '../ui/Failure.tsx';
import { IconButton } from '../ui/IconButton.tsx';
import { useSubmit } from '../ui/submit.ts';
import { sendPrompt } from './PromptBox.tsx';

/** Of one pane, or by default of all, in the order in which they will be submitted. */
export function useQueue(pane?: string): QueuedPrompt[] {
  const prompts = useHost(({ state }) => state.prompts);
  return useMemo(
    () =>
      Object.values(prompts)
        .filter((prompt) => !pane || prompt.pane === pane)
        .sort((a, b) => a.queuedAt.localeCompare(b.queuedAt)),
    [prompts, pane],
  );
}

export function Queue({ pane }: { pane?: string }) {
  const prompts = useQueue(pane);
  if (prompts.length === 0) return null;
  return (
    <ul className="queue unhurried" aria-label="Queued prompts">
      {prompts.map((prompt) => (
        <Queued key={prompt.id} prompt={prompt} named={!pane} />
      ))}
    </ul>
  );
}

function Queued({
  prompt: { id, pane, text, waiting, notBefore, uncertain },
  named,
}: {
  prompt: QueuedPrompt;
  named: boolean;
}) {
  const hostSession = useHostSession();
  const { api } = hostSession.client;
  const owner = usePane(pane);
  const name = owner && briefLabel(owner);
  // Nothing could send it sooner.
  const waitsForTurn = owner?.state === 'working' || owner?.state === 'stalled' || owner?.state === 'blocked';
  return (
    <li>
      {uncertain ? <TriangleAlert data-tone="attention" /> : <Clock />}
      <div>
        <div className="truncate" title={text}>
          {named && <strong>{name} </strong>}
          {text}
        </div>
        <small>
          {uncertain ? 'Not confirmed' : 'Queued'}
          {notBefore && ` until ${clockTime(notBefore)}`}: {waiting}
        </small>
        {owner && !waitsForTurn && (
          <button
            type="button"
            className="button"
            data-changes
            aria-label={`Send anyway to ${name}`}
            onClick={() => hostSession.attempt(() => sendAnyway(api, owner, id))}
          >
            Send anyway
          </button>
        )}
      </div>
      <IconButton
        data-changes
        icon={Copy}
        label={`Copy the prompt for ${name}`}
        onClick={() =>
          hostSession.attempt(async () => navigator.clipboard.writeText(await api.prompts.text({ ticket: id })))
        }
      />
      <IconButton
        data-changes
        icon={X}
        label={`${uncertain ? 'Dismiss' : 'Cancel'} the prompt for ${name}`}
        onClick={() => hostSession.attempt(() => api.prompts.cancel({ ticket: id }))}
      />
    </li>
  );
}

/** Offers to prompt "continue" once a quota has reset. Nothing is queued unless the user asks. */
export function QuotaOffer({ pane: { id, state, resetsAt } }: { pane: Pane }) {
  const { client } = useHostSession();
  const accepted = useQueue(id).some(({ notBefore }) => notBefore !== null);
  const { busy, error, submit } = useSubmit();
  if (state !== 'failed' || !resetsAt || accepted) return null;
  return (
    <div className="offer">
      <Hourglass />
      <span>The quota resets at {clockTime(resetsAt)}.</span>
      <button
        type="button"
        className="button"
        data-changes
        aria-disabled={busy}
        onClick={submit(() => sendPrompt(client, id, 'continue', { afterReset: true }))}
      >
        Continue then
      </button>
      <Failure>{error}</Failure>
    </div>
  );
}
