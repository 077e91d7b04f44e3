import { FolderOpen, RefreshCw, TriangleAlert } from 'lucide-react';
import { useEffect } from 'react';
import { AssistantStages, WithAssistants } from '../assistants/index.tsx';
import { Tasks } from '../board/index.tsx';
import { listenForShortcuts } from '../commands/shortcuts.ts';
import { Coordination } from '../coordination/index.tsx';
import { Dialogs, preloadDialogs } from '../dialogs/Dialogs.tsx';
import { Stages } from '../layout/Stages.tsx';
import { warmUpWhenIdle } from '../meters/warm-up.ts';
import { Home } from '../phone/Home.tsx';
import { HostDialogs } from '../remote/index.tsx';
import { useStale } from '../remote/state.ts';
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
  useInFront,
  useLastWorkspace,
  useLocal,
  useObserving,
  useOnline,
  useUi,
  useWorkbench,
  WorkbenchContext,
} from './context.ts';
import { deferred } from './deferred.tsx';
import type { Desk } from './desk.ts';
import { toggleScreenReader } from './device.ts';
import { Header } from './Header.tsx';
import { spareMoment } from './idle.ts';
import { Notices, Problems } from './Notices.tsx';
import { EachHost, OnHost } from './OnHost.tsx';
import { Popout } from './Popout.tsx';
import { SignedOut } from './SignedOut.tsx';
import { useSource } from './store.ts';
import { useWindowTitle } from './title.ts';
import type { View } from './workbench.ts';

const Fleet = deferred(async () => (await import('../fleet/Fleet.tsx')).Fleet);
const History = deferred(async () => (await import('../conversations/History.tsx')).History);
const Usage = deferred(async () => (await import('../meters/Usage.tsx')).Usage);

export function App({ desk, linkError }: { desk: Desk; linkError: string | null }) {
  const status = useSource(desk.local.client, ({ status }) => status);
  const host = useSource(desk.local.client, ({ host }) => host);
  const current = useSource(desk.state, ({ current }) => current);
  if (status === 'unauthorized') return <SignedOut reason={linkError ?? 'This browser is signed out.'} />;
  if (status === 'incompatible') return <Outdated />;
  return <WorkbenchContext value={current}>{host ? <Shell key={host} /> : <Notices />}</WorkbenchContext>;
}

function Shell() {
  const workbench = useWorkbench();
  const { desk } = workbench;
  const online = useLocal(({ status }) => status === 'online');
  const observing = useObserving();
  const phone = useDevice(({ phone }) => phone);
  const screenReader = useDevice(({ screenReader }) => screenReader);

  useEffect(() => listenForShortcuts(workbench), [workbench]);
  useEffect(() => warmUpWhenIdle(desk.local.client), [desk]);
  // After an upgrade, the server no longer has the code that an open page would ask for later.
  useEffect(() => {
    for (const preload of [preloadDialogs, preloadMenu, Fleet.preload, History.preload])
      void spareMoment().then(preload);
  }, []);

  return (
    <div className="shell" data-phone={phone} data-online={online} data-observing={observing}>
      <button type="button" className="button skip" aria-pressed={screenReader} onClick={toggleScreenReader}>
        Screen reader mode
      </button>
      {workbench.popout ? <Popout id={workbench.popout} /> : <FullWindow />}
      <Notices />
      <EachHost>
        <HostErrands />
        <Dialogs />
      </EachHost>
      <OnHost key={workbench.host} workbench={workbench}>
        <CheckoutDialogs />
        <Settings />
      </OnHost>
      <HostDialogs />
      <OpenMenu />
    </div>
  );
}

/** What goes on for a host whether or not it shows. */
function HostErrands() {
  const workbench = useWorkbench();
  const online = useOnline();
  const known = useHost(({ host }) => host !== null);
  const agentSettings = useHost(({ state }) => state.settings.user?.agents);
  useEffect(() => (known ? alertOnInbox(workbench) : undefined), [workbench, known]);
  useEffect(() => {
    if (online && agentSettings) void workbench.findAgents();
  }, [workbench, online, agentSettings]);
  return null;
}

function useHome(): boolean {
  const phone = useDevice(({ phone }) => phone);
  return useUi(({ home }) => home) && phone;
}

function FullWindow() {
  const workbench = useWorkbench();
  const workspace = useCurrentWorkspace();
  const phone = useDevice(({ phone }) => phone);
  const chosen = useLocal(({ state }) => state.settings.user?.appearance.navigation);
  const navigation = phone ? undefined : chosen;
  const home = useHome();
  const view = useUi(({ view }) => view);
  const inboxOpen = useUi(({ inboxOpen }) => inboxOpen);
  useWindowTitle();

  return (
    <>
      {navigation === 'sidebar' && <Sidebar />}
      {navigation === 'rail' && <Rail />}
      <main className="main">
        {navigation === 'tabs' && <WorkspaceTabs />}
        <OnHost key={workbench.host} workbench={workbench}>
          <Header workspace={workspace} home={home} />
          <Problems />
        </OnHost>
        <div className="stages">
          <EachHost fallback={<Undrawable />}>
            <HostScreens />
          </EachHost>
          {view === 'fleet' && !home && <Fleet />}
          {home && <Home />}
          {inboxOpen && !phone && <InboxPanel />}
        </div>
      </main>
    </>
  );
}

/** Every host's panes stay laid out, so that switching to one shows them at once. */
function HostScreens() {
  const workspace = useCurrentWorkspace();
  const lastWorkspace = useLastWorkspace();
  const assistant = useCurrentAssistant();
  const home = useHome();
  const inFront = useInFront();
  const stale = useStale();
  const view = useUi(({ view }) => view);
  const away = home || !inFront;
  return (
    <div className="host-screens" data-stale={stale}>
      {lastWorkspace ? (
        <Stages current={lastWorkspace} covered={view !== null || away || !workspace} />
      ) : (
        !view && !away && !assistant && <NoWorkspace />
      )}
      <WithAssistants>
        <AssistantStages covered={view !== null || away} />
      </WithAssistants>
      {view && !away && <HostView view={view} />}
    </div>
  );
}

function HostView({ view }: { view: View }) {
  const workspace = useCurrentWorkspace();
  if (view === 'fleet') return null;
  if (view === 'history') return <History />;
  if (view === 'tasks') return <Tasks />;
  if (view === 'usage') return <Usage />;
  if (!workspace) return <NoWorkspace />;
  if (view === 'review') return <Review workspace={workspace} />;
  const Screen = view === 'checkouts' ? Checkouts : Coordination;
  return <Screen key={workspace.id} workspace={workspace} />;
}

function Undrawable() {
  const { host } = useWorkbench();
  return (
    useInFront() && (
      <EmptyState icon={TriangleAlert} title="This cannot be shown">
        <p>Paddock could not draw what {host ?? 'the server'} sent. Its panes are still running.</p>
      </EmptyState>
    )
  );
}

function NoWorkspace() {
  const workbench = useWorkbench();
  const observing = useObserving();
  return (
    <EmptyState icon={FolderOpen} title="No workspace is open">
      <p>A workspace is a project directory, with its panes. Opening one starts nothing.</p>
      {!observing && (
        <button
          type="button"
          className="button primary"
          onClick={() => workbench.openDialog({ type: 'open-workspace' })}
        >
          Open a workspace
        </button>
      )}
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
