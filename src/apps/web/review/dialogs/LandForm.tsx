import { checkoutName, folderIn, repositoryAt } from '../../../../client/checkouts.ts';
import { useWorkbench } from '../../app/context.ts';
import type { CheckoutFormProps } from './fields.tsx';
import { LandingForm } from './LandingForm.tsx';
import { LandingOutcome } from './LandingOutcome.tsx';

export function LandForm({ checkout, close }: CheckoutFormProps) {
  const { state, workspace } = useWorkbench();
  const folder = folderIn(repositoryAt(state, checkout.path)?.checkouts ?? [], checkout, workspace?.path ?? '');
  const { base, head, ahead, uncommitted } = checkout;
  const name = checkoutName(checkout);
  return (
    <LandingForm
      subject={{ checkout: folder }}
      name={name}
      expected={{ base, head: head ?? undefined, commits: ahead, uncommitted }}
      action="Land"
      heading={(commits) => `Land ${commits} of ${name}`}
      outcome={(landing) => <LandingOutcome checkout={checkout} landing={landing} close={close} />}
      close={close}
    />
  );
}
