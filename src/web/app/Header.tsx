import { Menu as MenuIcon } from 'lucide-react';
import type { Workspace } from '../../protocol/state.ts';
import { BesideButtons } from '../beside/index.tsx';
import { LaunchButtons, LaunchMenu } from '../pane/Launch.tsx';
import { IconButton } from '../ui/IconButton.tsx';
import { useDevice, useWorkbench } from './context.ts';

export function Header({ workspace, waiting }: { workspace: Workspace; waiting: number }) {
  const { ui } = useWorkbench();
  const phone = useDevice(({ phone }) => phone);
  const openSidebar = () => ui.update({ sidebarOpen: true });
  return (
    <header className="header">
      {phone && <IconButton icon={MenuIcon} label="Workspaces and panes" onClick={openSidebar} />}
      <h1 className="truncate">{workspace.name}</h1>
      <span className="header-detail truncate">{!phone && workspace.path}</span>
      {phone && waiting > 0 && (
        <button type="button" className="header-count" data-tone="attention" onClick={openSidebar}>
          {waiting} blocked
        </button>
      )}
      {phone ? <LaunchMenu /> : <LaunchButtons />}
      {!phone && <BesideButtons workspace={workspace} />}
    </header>
  );
}
