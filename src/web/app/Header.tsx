import { Menu as MenuIcon } from 'lucide-react';
import type { Workspace } from '../../protocol/state.ts';
import { LaunchButtons, LaunchMenu } from '../pane/Launch.tsx';
import { IconButton } from '../ui/IconButton.tsx';
import { useDevice, useWorkbench } from './context.ts';

export function Header({ workspace, waiting }: { workspace: Workspace; waiting: number }) {
  const { ui } = useWorkbench();
  const phone = useDevice(({ phone }) => phone);
  return (
    <header className="header">
      {phone && (
        <IconButton icon={MenuIcon} label="Workspaces and panes" onClick={() => ui.update({ sidebarOpen: true })} />
      )}
      <h1 className="truncate">{workspace.name}</h1>
      <span className="header-detail truncate">
        {phone ? waiting > 0 && <span data-tone="attention">{waiting} blocked</span> : workspace.path}
      </span>
      {phone ? <LaunchMenu /> : <LaunchButtons />}
    </header>
  );
}
