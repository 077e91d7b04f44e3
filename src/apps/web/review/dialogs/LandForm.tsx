import { checkoutName, folderIn, repositoryAt } from '../../../../client/checkouts.ts';
import { useWorkbench } from '../../app/context.ts';
import type { CheckoutFormProps } from './fields.tsx';
import { MergeDialog } from './MergeDialog.tsx';
import { MergeOutcome } from './MergeOutcome.tsx';

export function LandForm({ checkout, close }: CheckoutFormProps) {
  const { state, workspace } = useWorkbench();
  const folder = folderIn(repositoryAt(state, checkout.path)?.checkouts ?? [], checkout, workspace?.path ?? '');
  const { base, head, ahead, uncommitted } = checkout;
  const name = checkoutName(checkout);
  return (
    <MergeDialog
      subject={{ checkout: folder }}
      name={name}
      expected={{ base, head: head ?? undefined, commits: ahead, uncommitted }}
      action="Land"
      heading={(commits) => `Land ${commits} of ${name}`}
      outcome={(landing) => <MergeOutcome checkout={checkout} landing={landing} close={close} />}
      close={close}
    />
  );
}
