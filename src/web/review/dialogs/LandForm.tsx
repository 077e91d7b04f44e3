import { useState } from 'react';
import { checkoutName, folderIn, repositoryAt } from '../../../client/checkouts.ts';
import type { Landing, Method } from '../../../protocol/contract/checkouts.ts';
import { useWorkbench } from '../../app/context.ts';
import { Footer } from '../../dialogs/parts.tsx';
import { Failure } from '../../ui/Failure.tsx';
import { counted } from '../parts.tsx';
import { BranchField, type CheckoutFormProps, Field, LongField, MethodField, useLongSubmit } from './fields.tsx';
import { LandingOutcome, landingSummary } from './LandingOutcome.tsx';
import { useTrust } from './trust.tsx';

export function LandForm({ checkout, close }: CheckoutFormProps) {
  const { client, ui, state, workspace } = useWorkbench();
  const folder = folderIn(repositoryAt(state, checkout.path)?.checkouts ?? [], checkout, workspace?.path ?? '');
  const trust = useTrust(folder);
  const [method, setMethod] = useState<Method>('merge');
  const [into, setInto] = useState('');
  const [message, setMessage] = useState('');
  const [typedCheck, setCheck] = useState<string>();
  const check = typedCheck ?? trust.settings?.check ?? '';
  const [landing, setLanding] = useState<Landing>();
  const { busy, error, submit, isOpen } = useLongSubmit();

  const land = submit(async () => {
    if (trust.loading) return;
    await trust.settle();
    const result = await client.api.checkouts.land({
      checkout: folder,
      method,
      into: into.trim() || undefined,
      message: (method !== 'rebase' && message.trim()) || undefined,
      check: check.trim() || false,
    });
    if (isOpen()) setLanding(result);
    else
      ui.update({ [result.outcome === 'landed' ? 'notice' : 'error']: landingSummary(checkoutName(checkout), result) });
  });

  if (landing) return <LandingOutcome checkout={checkout} landing={landing} close={close} />;
  return (
    <form onSubmit={land}>
      <h2>
        Land {counted(checkout.ahead, 'commit')} of {checkoutName(checkout)}
      </h2>
      {checkout.uncommitted > 0 && (
        <p data-tone="attention">This leaves out {counted(checkout.uncommitted, 'uncommitted file')}.</p>
      )}
      <div className="fields">
        <MethodField value={method} onChange={setMethod} />
        <BranchField
          label="Into"
          directory={checkout.path}
          placeholder={checkout.base ?? ''}
          value={into}
          onChange={setInto}
        />
      </div>
      {method !== 'rebase' && (
        <LongField label="Message" placeholder="Optional" value={message} onChange={setMessage} />
      )}
      {trust.question}
      <Field label="Check" placeholder="A command that must pass on the result" value={check} onChange={setCheck} />
      {busy && check && <p role="status">The check runs in a pane. Closing this does not stop it.</p>}
      <Failure>{error ?? trust.error}</Failure>
      <Footer action="Land" busy={busy || trust.loading} close={close} />
    </form>
  );
}
