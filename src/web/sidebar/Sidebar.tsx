import { Fence, FolderPlus, PanelLeftClose, X } from 'lucide-react';
import { type KeyboardEvent, memo } from 'react';
import type { Pane } from '../../protocol/pane.ts';
import type { Workspace } from '../../protocol/state.ts';
import { useCurrentWorkspace, useDevice, useHost, usePanes, useUi, useWorkbench } from '../app/context.ts';
import { sortedWorkspaces } from '../app/selectors.ts';
import { PaneLabel } from '../pane/PaneLabel.tsx';
import { needsYou } from '../pane/status.ts';
import { SettingsButton } from '../settings/index.tsx';
import { IconButton } from '../ui/IconButton.tsx';

const ARROW_STEPS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

function moveFocus(event: KeyboardEvent): void {
  const step = ARROW_STEPS[event.key];
  if (!step) return;
  event.preventDefault();
  const rows = [...event.currentTarget.querySelectorAll<HTMLElement>('.row')];
  rows[rows.indexOf(event.target as HTMLElement) + step]?.focus();
}

function scrollIntoView(row: HTMLElement | null): void {
  row?.scrollIntoView({ block: 'nearest' });
}

export function Sidebar() {
  const workbench = useWorkbench();
  const workspaces = useHost(({ state }) => state.workspaces);
  const current = useCurrentWorkspace();
  const phone = useDevice(({ phone }) => phone);
  return (
    <nav className="sidebar" aria-label="Workspaces" onKeyDown={moveFocus}>
      <div className="header">
        <Fence />
        <strong>Paddock</strong>
        <IconButton
          icon={FolderPlus}
          label="Open a workspace"
          onClick={() => workbench.openDialog({ type: 'open-workspace' })}
        />
        {phone && (
          <IconButton icon={PanelLeftClose} label="Back" onClick={() => workbench.ui.update({ sidebarOpen: false })} />
        )}
      </div>
      <ul className="workspaces">
        {sortedWorkspaces(workspaces).map((workspace) => (
          <WorkspaceItem key={workspace.id} workspace={workspace} current={workspace === current} />
        ))}
      </ul>
      <SettingsButton />
    </nav>
  );
}

function WorkspaceItem({ workspace, current }: { workspace: Workspace; current: boolean }) {
  const workbench = useWorkbench();
  const panes = usePanes(workspace.id);
  const activePane = useUi(({ activePanes }) => activePanes[workspace.id]);
  const waiting = panes.filter(needsYou).length;
  const close = () => workbench.attempt(() => workbench.client.api.workspaces.close({ workspace: workspace.id }));
  return (
    <li>
      <div className="workspace-heading">
        <button
          type="button"
          className="row workspace-row"
          title={workspace.path}
          aria-current={current}
          onClick={() => workbench.showWorkspace(workspace.id)}
        >
          <span className="truncate">{workspace.name}</span>
          {waiting > 0 && (
            <span className="count" data-tone="attention">
              {waiting} blocked
            </span>
          )}
        </button>
        {panes.length === 0 && <IconButton icon={X} label={`Close ${workspace.name}`} onClick={close} />}
      </div>
      <ul>
        {panes.map((pane) => (
          <PaneRow key={pane.id} pane={pane} current={current && pane.id === activePane} />
        ))}
      </ul>
    </li>
  );
}

const PaneRow = memo(({ pane, current }: { pane: Pane; current: boolean }) => {
  const workbench = useWorkbench();
  const explained = pane.message && (needsYou(pane) || pane.state === 'failed');
  return (
    <li>
      <button
        type="button"
        ref={current ? scrollIntoView : undefined}
        className="row pane-row"
        aria-current={current}
        onClick={() => workbench.reveal(pane)}
      >
        <PaneLabel pane={pane} />
        {explained && (
          <span className="pane-message truncate" title={pane.message ?? undefined}>
            {pane.message}
          </span>
        )}
      </button>
    </li>
  );
});
