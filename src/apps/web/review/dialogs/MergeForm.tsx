import { checkoutName, folderIn, repositoryAt } from '../../../../client/checkouts.ts';
import { useHostSession } from '../../app/context.ts';
import type { CheckoutFormProps } from './fields.tsx';
import { MergeDialog } from './MergeDialog.tsx';
import { MergeOutcome } from './MergeOutcome.tsx';

export function MergeForm({ checkout, close }: CheckoutFormProps) {
  const { state, workspace } = useHostSession();
  const folder = folderIn(repositoryAt(state, checkout.path)?.checkouts ?? [], checkout, workspace?.path);
  const { base, head, ahead, uncommitted } = checkout;
  const name = checkoutName(checkout);
  return (
    <MergeDialog
      subject={{ checkout: folder }}
      name={name}
      expected={{ base, head: head ?? undefined, commits: ahead, uncommitted }}
      heading={(commits) => `Merge ${commits} of ${name}`}
      outcome={(result) => <MergeOutcome checkout={checkout} result={result} close={close} />}
      close={close}
    />
  );
}
