import { messageOf } from '../../../protocol/errors.ts';
import { describeInstall } from '../../../protocol/host.ts';
import { useHostSession } from '../app/context.ts';
import { FormDialog } from '../ui/FormDialog.tsx';
import { Modal } from '../ui/Modal.tsx';
import { AddForm } from './AddForm.tsx';
import { MoveForm } from './MoveForm.tsx';
import { type HostDialog, hostDialog, useHostRecord } from './state.ts';

export function Dialog({ request }: { request: HostDialog }) {
  const { local } = useHostSession().appWindow;
  const { hosts } = local.client.api;
  const host = useHostRecord('name' in request ? request.name : null);
  const onClose = () => hostDialog.getSnapshot().open === request && hostDialog.update({ open: null });

  if (request.type === 'add' || request.type === 'move') {
    return (
      <Modal
        label={request.type === 'add' ? 'Add a host' : 'Move to another host'}
        className="dialog-host"
        onClose={onClose}
      >
        {(close) => (request.type === 'move' ? <MoveForm {...request} close={close} /> : <AddForm close={close} />)}
      </Modal>
    );
  }
  const { name } = request;
  if (request.type === 'remove') {
    return (
      <FormDialog
        title={`Remove ${name}?`}
        action="Remove"
        destructive
        submit={() => hosts.remove({ name })}
        onClose={onClose}
      >
        {host?.kind === 'plain'
          ? 'Its panes end with the connection, and so end now.'
          : 'Paddock forgets it here. Its server and its panes go on.'}
      </FormDialog>
    );
  }
  const action = host?.outdated ? 'Upgrade' : 'Install';
  const install = () =>
    hosts.install({ name }).catch((error) => {
      // It takes long enough for the dialog to have been closed.
      if (hostDialog.getSnapshot().open !== request) local.ui.update({ error: messageOf(error) });
      throw error;
    });
  return (
    <FormDialog title={`${action} Paddock on ${name}`} action={action} submit={install} onClose={onClose}>
      {host && describeInstall(host)}
      <span className="host-progress" role="status">
        {host?.status !== 'offline' && host?.detail && `${host.detail}…`}
      </span>
    </FormDialog>
  );
}
