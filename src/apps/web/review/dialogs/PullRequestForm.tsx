import { useState } from 'react';
import { checkoutAt, checkoutName } from '../../../../client/checkouts.ts';
import type { CheckoutInfo } from '../../../../protocol/checkout.ts';
import { hasCode } from '../../../../protocol/errors.ts';
import { useHost, useHostSession } from '../../app/context.ts';
import { Footer } from '../../dialogs/form-controls.tsx';
import { Failure } from '../../ui/Failure.tsx';
import { CloseFooter } from '../elements.tsx';
import { Field, LongField, Tick, useLongSubmit } from './fields.tsx';

interface Props {
  checkout: Pick<CheckoutInfo, 'path' | 'branch'>;
  task?: string;
  close(): void;
}

export function PullRequestForm({ checkout, task, close }: Props) {
  const { client, ui } = useHostSession();
  const [title, setTitle] = useState('');
  const [body, setBody] = useState('');
  const [draft, setDraft] = useState(false);
  const [url, setUrl] = useState<string>();
  const head = useHost(({ state }) => (task ? state.tasks[task] : checkoutAt(state, checkout.path))?.head ?? undefined);
  // A commit that lands while the form is open is refused. The refusal names it, so the next try takes it.
  const [shown, setShown] = useState(head);
  const { busy, error, submit, isOpen } = useLongSubmit();
  const open = submit(async () => {
    const request = { commit: shown ?? head, title: title.trim() || undefined, body, draft };
    const { url } = await (task
      ? client.api.tasks.openPullRequest({ ...request, task })
      : client.api.checkouts.openPullRequest({ ...request, checkout: checkout.path })
    ).catch((error) => {
      if (hasCode(error, 'stale')) setShown(undefined);
      throw error;
    });
    if (isOpen()) setUrl(url);
    else ui.update({ notice: `Opened ${url}` });
  });

  if (url) {
    return (
      <form>
        <h2>The pull request is open</h2>
        <a ref={(link) => link?.focus()} href={url} target="_blank" rel="noreferrer">
          {url}
        </a>
        <CloseFooter close={close} />
      </form>
    );
  }
  return (
    <form onSubmit={open}>
      <h2>Open a pull request for {checkoutName(checkout)}</h2>
      <Field label="Title" placeholder="From its commits" value={title} onChange={setTitle} />
      <LongField label="Description" placeholder="Optional" value={body} onChange={setBody} />
      <Tick checked={draft} onChange={setDraft}>
        As a draft
      </Tick>
      <Failure>{error}</Failure>
      <Footer action="Push and open" busy={busy} close={close} />
    </form>
  );
}
