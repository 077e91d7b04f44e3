import { ArrowRight, Check } from 'lucide-react';
import { useCallback, useRef } from 'react';
import { isUsers } from '../../../client/groups.ts';
import { awaitsUser, type Envelope } from '../../../protocol/mail.ts';
import { spelledOut } from '../../../protocol/text.ts';
import { useHostSession, useObserving } from '../app/context.ts';
import { Age } from '../ui/Age.tsx';
import { Failure } from '../ui/Failure.tsx';
import { useResult } from '../ui/result.ts';
import { useSubmit } from '../ui/submit.ts';
import { Composer } from './Composer.tsx';

export function Message({ envelope, open, toggle }: { envelope: Envelope; open: boolean; toggle(): void }) {
  const { id, from, to, thread, sentAt, acknowledgedAt } = envelope;
  // Folding it keeps a reply that was begun.
  const asked = useRef(false);
  asked.current ||= open;
  const observing = useObserving();
  return (
    <li aria-label={`Message ${id}`}>
      <button type="button" className="envelope" disabled={observing} aria-expanded={open} onClick={toggle}>
        <span data-tone="quiet">#{id}</span>
        <span className="parties" title={`From ${from.name} (${from.id}) to ${to.name} (${to.id})`}>
          <span className="truncate">{from.name}</span>
          <ArrowRight role="img" aria-label="to" />
          <span className="truncate">{to.name}</span>
        </span>
        <span className="thread" data-tone="quiet">
          thread {thread}
        </span>
        <span className="receipt" data-tone={awaitsUser(envelope) ? 'attention' : 'quiet'}>
          {acknowledgedAt && <Check />}
          {acknowledgedAt ? 'acknowledged' : 'unacknowledged'}
        </span>
        <Age since={sentAt} />
      </button>
      {asked.current && <Body envelope={envelope} hidden={!open} />}
    </li>
  );
}

function Body({ envelope, hidden }: { envelope: Envelope; hidden: boolean }) {
  const { api } = useHostSession().client;
  const { id } = envelope;
  // Unfolding it again retries a read that failed.
  const read = useCallback(async () => (hidden ? undefined : api.mail.read({ id })), [api, id, hidden]);
  const { value: mail, error } = useResult(read);
  const acknowledging = useSubmit();
  return (
    <div className="message-body" hidden={hidden}>
      <Failure>{error ?? acknowledging.error}</Failure>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long message scrolls, also by the keyboard. */}
      {mail && <pre tabIndex={0}>{spelledOut(mail.body.replaceAll('\r\n', '\n').trimEnd())}</pre>}
      {isUsers(envelope) && (
        <Composer label={`Reply to message ${id}`} address={{ replyTo: id }}>
          {awaitsUser(envelope) && (
            <button
              type="button"
              className="button"
              title="Says that it has reached you, and nothing of the work that it asks for"
              onClick={acknowledging.submit(() => api.mail.acknowledge({ ids: [id] }))}
            >
              Acknowledge
            </button>
          )}
        </Composer>
      )}
    </div>
  );
}
