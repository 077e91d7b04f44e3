import { Modal } from '../../ui/Modal.tsx';
import { type CheckoutDialog, checkoutDialog } from '../state.ts';
import { BaseForm } from './BaseForm.tsx';
import { CommitForm } from './CommitForm.tsx';
import { MergeForm } from './MergeForm.tsx';
import { PullRequestForm } from './PullRequestForm.tsx';
import { RemoveForm } from './RemoveForm.tsx';
import { Trash } from './Trash.tsx';

const OF_CHECKOUT = {
  commit: CommitForm,
  'pull-request': PullRequestForm,
  merge: MergeForm,
  base: BaseForm,
  remove: RemoveForm,
};

const LABELS: Record<CheckoutDialog['type'], string> = {
  trash: 'Trash',
  commit: 'Commit',
  'pull-request': 'Open a pull request',
  merge: 'Merge',
  base: 'Change the base',
  remove: 'Remove a checkout',
};

function content(request: CheckoutDialog, close: () => void) {
  if (request.type === 'trash') return <Trash directory={request.directory} close={close} />;
  const Form = OF_CHECKOUT[request.type];
  return <Form checkout={request.checkout} close={close} />;
}

export function Dialog({ request }: { request: CheckoutDialog }) {
  const onClose = () => checkoutDialog.getSnapshot().open === request && checkoutDialog.update({ open: null });
  return (
    <Modal label={LABELS[request.type]} className="dialog-checkout" onClose={onClose}>
      {(close) => content(request, close)}
    </Modal>
  );
}
