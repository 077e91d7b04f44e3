import { useState } from 'react';
import { checkoutName } from '../../../../client/checkouts.ts';
import { useHostSession } from '../../app/context.ts';
import { Footer } from '../../dialogs/form-controls.tsx';
import { Failure } from '../../ui/Failure.tsx';
import { CloseFooter } from '../elements.tsx';
import { type CheckoutFormProps, Field, LongField, Tick, useLongSubmit } from './fields.tsx';

export function PullRequestForm({ checkout, close }: CheckoutFormProps) {
  const { client, ui } = useHostSession();
  const [title, setTitle] = useState('');
  const [body, setBody] = useState('');
  const [draft, setDraft] = useState(false);
  const [url, setUrl] = useState<string>();
  const { busy, error, submit, isOpen } = useLongSubmit();
  const open = submit(async () => {
    const request = { checkout: checkout.path, title: title.trim() || undefined, body, draft };
    const { url } = await client.api.checkouts.openPullRequest(request);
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
