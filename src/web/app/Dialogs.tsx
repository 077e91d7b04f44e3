import { useEffect } from 'react';
import { programOf } from '../pane/status.ts';
import { FormDialog } from '../ui/FormDialog.tsx';
import { usePane, useUi, useWorkbench } from './context.ts';

export function Dialogs() {
  const workbench = useWorkbench();
  const { api } = workbench.client;
  const dialog = useUi(({ dialog }) => dialog);
  const agents = useUi(({ agents }) => agents);
  const pane = usePane(dialog && 'pane' in dialog ? dialog.pane : undefined);
  const close = () => workbench.ui.getSnapshot().dialog === dialog && workbench.ui.update({ dialog: null });

  const paneIsGone = dialog !== null && 'pane' in dialog && !pane;
  useEffect(() => {
    if (paneIsGone) workbench.ui.update({ dialog: null });
  }, [workbench, paneIsGone]);

  if (dialog?.type === 'open-workspace') {
    return (
      <FormDialog
        title="Open a workspace"
        field={{ label: 'Project directory', placeholder: '~/code/project' }}
        action="Open"
        submit={async (path) => workbench.showWorkspace((await api.workspaces.open({ path })).id)}
        onClose={close}
      />
    );
  }
  if (dialog?.type === 'rename-pane' && pane) {
    return (
      <FormDialog
        title={`Rename ${pane.name}`}
        field={{ label: 'Name', initial: pane.name }}
        action="Rename"
        submit={(name) => api.panes.rename({ pane: pane.id, name })}
        onClose={close}
      />
    );
  }
  if (dialog?.type === 'close-pane' && pane) {
    return (
      <FormDialog
        title={`Close ${pane.name}?`}
        action="Close pane"
        destructive
        submit={() => api.panes.stop({ pane: pane.id })}
        onClose={close}
      >
        This ends {programOf(pane, agents)} and every process that it started, and deletes the pane's output.
      </FormDialog>
    );
  }
  return null;
}
