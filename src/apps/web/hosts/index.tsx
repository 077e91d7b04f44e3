// The ways into other hosts. The shell loads this file at once, so the rest belongs behind `import()`.

import { Download, FolderPlus, RefreshCw, Server, ServerOff, Trash2 } from 'lucide-react';
import type { Host } from '../../../protocol/host.ts';
import type { AppWindow } from '../app/app-window.ts';
import { useHome, useHostSession, useLocal, useObserving, useUi } from '../app/context.ts';
import { deferred } from '../app/deferred.tsx';
import type { HostSession } from '../app/host-session.ts';
import { useSource } from '../app/store.ts';
import { matching } from '../commands/matching.ts';
import type { MenuItem } from '../ui/Menu.tsx';
import { hostDialog, openHostDialog, useHostRecord, useStale } from './state.ts';
import './hosts.css';

const Dialog = deferred(async () => (await import('./Dialog.tsx')).Dialog);
const Question = deferred(async () => (await import('./Question.tsx')).Question);

export function HostDialogs() {
  const open = useSource(hostDialog, ({ open }) => open);
  const asking = useLocal(({ state, observing, status }) =>
    observing || status !== 'online' ? undefined : Object.values(state.hosts).find(({ question }) => question),
  );
  return (
    <>
      {open && <Dialog key={open.type} request={open} />}
      {asking?.question && <Question key={asking.question.id} host={asking} question={asking.question} />}
    </>
  );
}

const reconnect = ({ local }: AppWindow, name: string) => local.attempt(() => local.client.api.hosts.connect({ name }));

/** What can be done to a host just now. */
export function hostActions(appWindow: AppWindow, { name, kind, status, outdated }: Host): MenuItem[] {
  const install = () => openHostDialog({ type: 'install', name });
  const hostSession = appWindow.find(name);
  const open = () => hostSession?.openDialog({ type: 'open-workspace' });
  const offered: [boolean, MenuItem][] = [
    [
      status === 'online' && hostSession?.observing === false,
      { title: 'Open a workspace', icon: FolderPlus, run: open },
    ],
    [status === 'offline', { title: 'Reconnect', icon: RefreshCw, run: () => reconnect(appWindow, name) }],
    [status === 'uninstalled', { title: 'Install', icon: Download, run: install }],
    [outdated && kind === 'ssh', { title: 'Upgrade', icon: Download, run: install }],
    [true, { title: 'Remove', icon: Trash2, run: () => openHostDialog({ type: 'remove', name }) }],
  ];
  return offered.flatMap(([applies, item]) => (applies ? item : []));
}

/** Floats over a host that is offline. */
export function OfflineHost() {
  const { appWindow, host: name } = useHostSession();
  const host = useHostRecord(name);
  const stale = useStale();
  const observing = useObserving();
  const reachable = useLocal(({ status }) => status === 'online');
  // Those mark what is stale themselves.
  const listing = useUi(({ inboxOpen, view }) => inboxOpen || view === 'fleet' || view === 'board');
  const home = useHome();
  if (!host || !stale || !reachable || listing || home) return null;
  return (
    <div className="chip unhurried" role="alert">
      <ServerOff data-tone="attention" />
      <span>
        <strong>
          {host.name} is {host.status === 'online' || host.status === 'connecting' ? 'reconnecting' : 'offline'}.
        </strong>{' '}
        What you see is stale, and typing is off. {host.detail}
      </span>
      {host.status === 'offline' && !observing && (
        <button type="button" className="button" onClick={() => reconnect(appWindow, host.name)}>
          Reconnect
        </button>
      )}
    </div>
  );
}

/** Names the host of what it stands beside, unless that is the local one. */
export function HostTag() {
  const { host } = useHostSession();
  const stale = useStale();
  if (host === null) return null;
  return (
    <span className="host-tag" data-tone={stale ? 'attention' : 'quiet'}>
      {stale ? <ServerOff /> : <Server />}
      <span className="truncate">{host}</span>
      {stale && <span>stale</span>}
    </span>
  );
}

export function registerHostCommands({ commands, appWindow }: HostSession): void {
  commands.add({
    id: 'add-host',
    section: 'Hosts',
    title: 'Add a host',
    detail: 'By SSH or a link',
    icon: Server,
    run: () => openHostDialog({ type: 'add' }),
  });
  commands.addSource({
    id: 'hosts',
    title: 'Other hosts',
    search: (query) =>
      matching(
        Object.values(appWindow.local.state.hosts).flatMap((host) =>
          hostActions(appWindow, host).map((action) => ({
            ...action,
            id: `${host.name} ${action.title}`,
            title: `${host.name}: ${action.title}`,
          })),
        ),
        query,
      ),
  });
}
