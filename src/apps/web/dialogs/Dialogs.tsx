import { useCallback, useEffect } from 'react';
import { alsoEnds } from '../../../client/daemons.ts';
import { briefLabel } from '../../../client/names.ts';
import { useHostSession, usePane, useUi } from '../app/context.ts';
import { deferred } from '../app/deferred.tsx';
import { programName } from '../pane/status.ts';
import { FormDialog } from '../ui/FormDialog.tsx';
import { Modal } from '../ui/Modal.tsx';

const Content = deferred(async () => (await import('./Content.tsx')).Content);
export const preloadDialogs = Content.preload;

const LABELS = {
  palette: 'Command palette',
  'open-workspace': 'Open a workspace',
  shortcuts: 'Keyboard shortcuts',
  new: 'New',
  prompt: 'Send a prompt',
  restore: 'Restore panes',
};

const FOCUS: Partial<Record<keyof typeof LABELS, string>> = { 'open-workspace': 'input', new: 'textarea' };

export function Dialogs() {
  const hostSession = useHostSession();
  const { api } = hostSession.client;
  const dialog = useUi(({ dialog }) => dialog);
  const agents = useUi(({ agents }) => agents);
  const pane = usePane(dialog && 'pane' in dialog ? dialog.pane : undefined);
  const close = useCallback(() => {
    if (hostSession.ui.getSnapshot().dialog === dialog) hostSession.ui.update({ dialog: null });
  }, [hostSession, dialog]);

  const paneIsGone = dialog !== null && 'pane' in dialog && !pane;
  useEffect(() => {
    if (paneIsGone) close();
  }, [close, paneIsGone]);

  if (!dialog) return null;
  if (!('pane' in dialog)) {
    return (
      <Modal
        key={JSON.stringify(dialog)}
        label={LABELS[dialog.type]}
        focus={FOCUS[dialog.type]}
        className={`dialog-${dialog.type}`}
        onClose={close}
      >
        {(close) => <Content request={dialog} close={close} />}
      </Modal>
    );
  }
  if (!pane) return null;
  return dialog.type === 'rename-pane' ? (
    <FormDialog
      title={`Rename ${briefLabel(pane)}`}
      field={{ label: 'Name', initial: pane.name }}
      action="Rename"
      submit={(name) => api.panes.rename({ pane: pane.id, name })}
      onClose={close}
    />
  ) : (
    <FormDialog
      title={`Close ${briefLabel(pane)}?`}
      action="Close pane"
      destructive
      submit={() => api.panes.stop({ pane: pane.id })}
      onClose={close}
    >
      This ends {programName(pane, agents)} and every process that it started, and deletes the pane's output.{' '}
      {alsoEnds(dialog.daemons)}
    </FormDialog>
  );
}
