import { FolderOpen, RefreshCw } from 'lucide-react';
import { useEffect } from 'react';
import { listenForShortcuts } from '../commands/shortcuts.ts';
import { Stages } from '../layout/Stages.tsx';
import { needsYou } from '../pane/status.ts';
import { Settings } from '../settings/index.tsx';
import { Sidebar } from '../sidebar/Sidebar.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import { useCurrentWorkspace, useDevice, useHost, useOnline, useUi, useWorkbench } from './context.ts';
import { Dialogs } from './Dialogs.tsx';
import { Header } from './Header.tsx';
import { Notices, Problems } from './Notices.tsx';
import { SignedOut } from './SignedOut.tsx';

export function App({ linkError }: { linkError: string | null }) {
  const status = useHost(({ status }) => status);
  const host = useHost(({ host }) => host);
  if (status === 'unauthorized') return <SignedOut reason={linkError ?? 'This browser is signed out.'} />;
  if (status === 'incompatible') return <Outdated />;
  return host ? <Shell key={host} /> : <Notices />;
}

function Shell() {
  const workbench = useWorkbench();
  const workspace = useCurrentWorkspace();
  const online = useOnline();
  const phone = useDevice(({ phone }) => phone);
  const sidebarOpen = useUi((ui) => ui.sidebarOpen);
  const waiting = useHost(({ state }) => Object.values(state.panes).filter(needsYou).length);
  const title = workspace ? `${workspace.name} · Paddock` : 'Paddock';

  useEffect(() => listenForShortcuts(workbench), [workbench]);
  useEffect(() => {
    if (online) void workbench.findAgents();
  }, [workbench, online]);
  useEffect(() => {
    document.title = online ? `${waiting ? `(${waiting}) ` : ''}${title}` : `(offline) ${title}`;
    return () => {
      document.title = 'Paddock';
    };
  }, [online, waiting, title]);

  return (
    <div className="shell" data-phone={phone} data-online={online}>
      {(!phone || sidebarOpen) && <Sidebar />}
      <main className="main" inert={phone && sidebarOpen}>
        {workspace && <Header workspace={workspace} waiting={waiting} />}
        <Problems />
        {workspace ? <Stages current={workspace} /> : <NoWorkspace />}
      </main>
      <Notices />
      <Dialogs />
      <Settings />
    </div>
  );
}

function NoWorkspace() {
  const workbench = useWorkbench();
  return (
    <EmptyState icon={FolderOpen} title="No workspace is open">
      <p>A workspace is a project directory, with its panes. Opening one starts nothing.</p>
      <button type="button" className="button primary" onClick={() => workbench.openDialog({ type: 'open-workspace' })}>
        Open a workspace
      </button>
    </EmptyState>
  );
}

function Outdated() {
  return (
    <main className="page">
      <EmptyState icon={RefreshCw} title="The server runs another version">
        <p>Your panes are still running. Reload this page to go on.</p>
        <button type="button" className="button primary" onClick={() => location.reload()}>
          Reload
        </button>
      </EmptyState>
    </main>
  );
}
