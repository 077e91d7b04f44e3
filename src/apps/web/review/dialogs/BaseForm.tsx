import { useState } from 'react';
import { checkoutName } from '../../../../client/checkouts.ts';
import { useHostSession } from '../../app/context.ts';
import { Footer } from '../../dialogs/form-controls.tsx';
import { Failure } from '../../ui/Failure.tsx';
import { useSubmit } from '../../ui/submit.ts';
import { BranchField, type CheckoutFormProps } from './fields.tsx';

export function BaseForm({ checkout, close }: CheckoutFormProps) {
  const { api } = useHostSession().client;
  const [base, setBase] = useState('');
  const { busy, error, submit } = useSubmit();
  return (
    <form onSubmit={submit(() => api.checkouts.setBase({ checkout: checkout.path, base: base.trim() }).then(close))}>
      <h2>Change the base of {checkoutName(checkout)}</h2>
      <p>It is compared with its base, and is merged into it. No commit moves.</p>
      <BranchField
        label="Base"
        required
        directory={checkout.path}
        placeholder={checkout.base ?? ''}
        value={base}
        onChange={setBase}
      />
      <Failure>{error}</Failure>
      <Footer action="Change" busy={busy} close={close} />
    </form>
  );
}
