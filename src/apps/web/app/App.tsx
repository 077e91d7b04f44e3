import { RefreshCw } from 'lucide-react';
import { useEffect, useLayoutEffect } from 'react';
import { listenForShortcuts } from '../commands/shortcuts.ts';
import { Dialogs, preloadDialogs } from '../dialogs/Dialogs.tsx';
import { HostDialogs } from '../hosts/index.tsx';
import { alertOnInbox } from '../inbox/alerts.ts';
import { InboxPanel } from '../inbox/Inbox.tsx';
import { Home } from '../phone/Home.tsx';
import { CheckoutDialogs } from '../review/index.tsx';
import { Settings } from '../settings/index.tsx';
import { Rail, WorkspaceTabs } from '../sidebar/Compact.tsx';
import { Sidebar } from '../sidebar/Sidebar.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import { OpenMenu, preloadMenu } from '../ui/Menu.tsx';
import { warmUpWhenIdle } from '../usage/warm-up.ts';
import type { AppWindow } from './app-window.ts';
import {
  HostSessionContext,
  useCurrentWorkspace,
  useDevice,
  useHome,
  useHost,
  useHostSession,
  useLocal,
  useObserving,
  useOnline,
  useUi,
} from './context.ts';
import { deferred } from './deferred.tsx';
import { toggleScreenReader } from './device.ts';
import { Header } from './Header.tsx';
import { HostScreens, preloadHistory, preloadUsage, Undrawable } from './HostScreens.tsx';
import { holdSpareMoments, spareMoment } from './idle.ts';
import { Notices, Problems } from './Notices.tsx';
import { EachHost, OnHost } from './OnHost.tsx';
import { Popout } from './Popout.tsx';
import { SignedOut } from './SignedOut.tsx';
import { useSource } from './store.ts';
import { useWindowTitle } from './title.ts';

const Fleet = deferred(async () => (await import('../fleet/Fleet.tsx')).Fleet);

export function App({ appWindow, linkError }: { appWindow: AppWindow; linkError: string | null }) {
  const status = useSource(appWindow.local.client, ({ status }) => status);
  const host = useSource(appWindow.local.client, ({ host }) => host);
  const current = useSource(appWindow.state, ({ current }) => current);
  if (status === 'unauthorized') return <SignedOut reason={linkError ?? 'This browser is signed out.'} />;
  if (status === 'incompatible') return <Outdated />;
  return <HostSessionContext value={current}>{host ? <Shell key={host} /> : <Notices />}</HostSessionContext>;
}

function Shell() {
  const hostSession = useHostSession();
  const { appWindow } = hostSession;
  const online = useLocal(({ status }) => status === 'online');
  const observing = useObserving();
  const phone = useDevice(({ phone }) => phone);
  const screenReader = useDevice(({ screenReader }) => screenReader);

  useEffect(() => listenForShortcuts(hostSession), [hostSession]);
  useEffect(() => warmUpWhenIdle(appWindow.local.client), [appWindow]);
  // After an upgrade, the server no longer has the code that an open page would ask for later.
  // As a layout effect, it gets its moments before the workspaces that are prepared ahead.
  useLayoutEffect(() => {
    for (const preload of [preloadDialogs, preloadMenu, Fleet.preload, preloadHistory, preloadUsage])
      void spareMoment().then(preload);
  }, []);

  return (
    <div className="shell" data-phone={phone} data-online={online} data-observing={observing}>
      <button type="button" className="button skip" aria-pressed={screenReader} onClick={toggleScreenReader}>
        Screen reader mode
      </button>
      {hostSession.popout ? (
        <OnHost hostSession={hostSession} fallback={<Undrawable />}>
          <Popout id={hostSession.popout} />
        </OnHost>
      ) : (
        <FullWindow />
      )}
      <Notices />
      <EachHost>
        <HostErrands />
        <Dialogs />
      </EachHost>
      <OnHost key={hostSession.host} hostSession={hostSession}>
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
  const hostSession = useHostSession();
  const online = useOnline();
  const known = useHost(({ host }) => host !== null);
  const agentSettings = useHost(({ state }) => state.settings.user?.agents);
  useEffect(() => (known ? alertOnInbox(hostSession) : undefined), [hostSession, known]);
  useEffect(() => {
    if (online && agentSettings) void hostSession.findAgents();
  }, [hostSession, online, agentSettings]);
  return null;
}

function FullWindow() {
  const hostSession = useHostSession();
  const workspace = useCurrentWorkspace();
  const phone = useDevice(({ phone }) => phone);
  const chosen = useLocal(({ state }) => state.settings.user?.appearance.navigation);
  const navigation = phone ? undefined : chosen;
  const home = useHome();
  const view = useUi(({ view }) => view);
  const inboxOpen = useUi(({ inboxOpen }) => inboxOpen);
  useWindowTitle();
  useEffect(() => (view ? holdSpareMoments() : undefined), [view]);

  return (
    <>
      {navigation === 'sidebar' && <Sidebar />}
      {navigation === 'rail' && <Rail />}
      <main className="main">
        {navigation === 'tabs' && <WorkspaceTabs />}
        <OnHost key={hostSession.host} hostSession={hostSession}>
          <Header workspace={workspace} home={home} />
          <Problems />
        </OnHost>
        <div className="pane-areas">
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
