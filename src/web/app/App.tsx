import { FolderOpen, RefreshCw } from 'lucide-react';
import { useEffect } from 'react';
import { AssistantStages, WithAssistants } from '../assistants/index.tsx';
import { Tasks } from '../board/index.tsx';
import { listenForShortcuts } from '../commands/shortcuts.ts';
import { Coordination } from '../coordination/index.tsx';
import { Dialogs, preloadDialogs } from '../dialogs/Dialogs.tsx';
import { Stages } from '../layout/Stages.tsx';
import { warmUpWhenIdle } from '../meters/warm-up.ts';
import { Home } from '../phone/Home.tsx';
import { alertOnInbox } from '../replies/alerts.ts';
import { InboxPanel } from '../replies/Inbox.tsx';
import { CheckoutDialogs, Checkouts, Review } from '../review/index.tsx';
import { Settings } from '../settings/index.tsx';
import { Rail, WorkspaceTabs } from '../sidebar/Compact.tsx';
import { Sidebar } from '../sidebar/Sidebar.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import { OpenMenu, preloadMenu } from '../ui/Menu.tsx';
import {
  useCurrentAssistant,
  useCurrentWorkspace,
  useDevice,
  useHost,
  useLastWorkspace,
  useOnline,
  useUi,
  useWorkbench,
} from './context.ts';
import { deferred } from './deferred.tsx';
import { toggleScreenReader } from './device.ts';
import { Header } from './Header.tsx';
import { spareMoment } from './idle.ts';
import { Notices, Problems } from './Notices.tsx';
import { Popout } from './Popout.tsx';
import { SignedOut } from './SignedOut.tsx';
import { useWindowTitle } from './title.ts';

const Fleet = deferred(async () => (await import('../fleet/Fleet.tsx')).Fleet);
const History = deferred(async () => (await import('../conversations/History.tsx')).History);
const Usage = deferred(async () => (await import('../meters/Usage.tsx')).Usage);

export function App({ linkError }: { linkError: string | null }) {
  const status = useHost(({ status }) => status);
  const host = useHost(({ host }) => host);
  if (status === 'unauthorized') return <SignedOut reason={linkError ?? 'This browser is signed out.'} />;
  if (status === 'incompatible') return <Outdated />;
  return host ? <Shell key={host} /> : <Notices />;
}

function Shell() {
  const workbench = useWorkbench();
  const online = useOnline();
  const phone = useDevice(({ phone }) => phone);
  const screenReader = useDevice(({ screenReader }) => screenReader);
  const agentSettings = useHost(({ state }) => state.settings.user?.agents);

  useEffect(() => listenForShortcuts(workbench), [workbench]);
  useEffect(() => alertOnInbox(workbench), [workbench]);
  useEffect(() => warmUpWhenIdle(workbench.client), [workbench]);
  useEffect(() => {
    if (online && agentSettings) void workbench.findAgents();
  }, [workbench, online, agentSettings]);
  // After an upgrade, the server no longer has the code that an open page would ask for later.
  useEffect(() => {
    for (const preload of [preloadDialogs, preloadMenu, Fleet.preload]) void spareMoment().then(preload);
  }, []);

  return (
    <div className="shell" data-phone={phone} data-online={online}>
      <button type="button" className="button skip" aria-pressed={screenReader} onClick={toggleScreenReader}>
        Screen reader mode
      </button>
      {workbench.popout ? <Popout id={workbench.popout} /> : <FullWindow />}
      <Notices />
      <Dialogs />
      <CheckoutDialogs />
      <Settings />
      <OpenMenu />
    </div>
  );
}

function FullWindow() {
  const workspace = useCurrentWorkspace();
  const lastWorkspace = useLastWorkspace();
  const assistant = useCurrentAssistant();
  const phone = useDevice(({ phone }) => phone);
  const chosen = useHost(({ state }) => state.settings.user?.appearance.navigation);
  const navigation = phone ? undefined : chosen;
  const home = useUi(({ home }) => home) && phone;
  const view = useUi(({ view }) => view);
  const inboxOpen = useUi(({ inboxOpen }) => inboxOpen);
  useWindowTitle();

  return (
    <>
      {navigation === 'sidebar' && <Sidebar />}
      {navigation === 'rail' && <Rail />}
      <main className="main">
        {navigation === 'tabs' && <WorkspaceTabs />}
        <Header workspace={workspace} home={home} />
        <Problems />
        <div className="stages">
          {lastWorkspace ? (
            <Stages current={lastWorkspace} covered={view !== null || home || !workspace} />
          ) : (
            !view && !home && !assistant && <NoWorkspace />
          )}
          <WithAssistants>
            <AssistantStages covered={view !== null || home} />
          </WithAssistants>
          {view === 'fleet' && !home && <Fleet />}
          {view === 'history' && !home && <History />}
          {view === 'tasks' && !home && <Tasks />}
          {view === 'usage' && !home && <Usage />}
          {view === 'checkouts' &&
            !home &&
            (workspace ? <Checkouts key={workspace.id} workspace={workspace} /> : <NoWorkspace />)}
          {view === 'review' && !home && (workspace ? <Review workspace={workspace} /> : <NoWorkspace />)}
          {view === 'group' &&
            !home &&
            (workspace ? <Coordination key={workspace.id} workspace={workspace} /> : <NoWorkspace />)}
          {home && <Home />}
          {inboxOpen && !phone && <InboxPanel />}
        </div>
      </main>
    </>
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
