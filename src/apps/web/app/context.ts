import { createContext, use, useCallback, useMemo } from 'react';
import { mergeHosts } from '../../../client/all-hosts.ts';
import type { ClientSnapshot } from '../../../client/client.ts';
import { needsAttention } from '../../../protocol/inbox.ts';
import type { Pane } from '../../../protocol/pane.ts';
import type { AppWindowState } from './app-window.ts';
import { type Device, device } from './device.ts';
import type { HostSession, UiState } from './host-session.ts';
import { currentAssistant, currentWorkspace, panesOf } from './selectors.ts';
import { useList, useSource } from './store.ts';

export const HostSessionContext = createContext<HostSession | null>(null);

export const useHostSession = () => use(HostSessionContext) as HostSession;
export const useHost = <Part>(select: (snapshot: ClientSnapshot) => Part) => useSource(useHostSession().client, select);
export const useHostList = <Item>(select: (snapshot: ClientSnapshot) => Item[]) =>
  useList(useHostSession().client, select);
/** Of the host that served this page, whichever shows. */
export const useLocal = <Part>(select: (snapshot: ClientSnapshot) => Part) =>
  useSource(useHostSession().appWindow.local.client, select);
export const useAppWindow = <Part>(select: (state: AppWindowState) => Part) =>
  useSource(useHostSession().appWindow.state, select);
/** The tasks or the workspaces of every host. */
export function useAllHosts<C extends 'tasks' | 'workspaces'>(collection: C) {
  const { appWindow } = useHostSession();
  return useList(appWindow.changes, () => mergeHosts(appWindow.hostSessions, collection));
}

export const useUi = <Part>(select: (state: UiState) => Part) => useSource(useHostSession().ui, select);
export const useDevice = <Part>(select: (state: Device) => Part) => useSource(device, select);

export const useOnline = () => useHost(({ status }) => status === 'online');
export function useObserving(): boolean {
  const everywhere = useLocal(({ observing }) => observing);
  return useHost(({ observing }) => observing) || everywhere;
}

/** Whether this host is the one that shows. */
export function useInFront(): boolean {
  const hostSession = useHostSession();
  return useAppWindow(({ current }) => current === hostSession);
}

export const usePane = (id: string | null | undefined) => useHost(({ state }) => (id ? state.panes[id] : undefined));
export const useTask = (id: string | null | undefined) =>
  useHost(({ state }) => (id && Object.hasOwn(state.tasks, id) ? state.tasks[id] : undefined));

export const usePanes = (workspace: string): Pane[] => useHostList(({ state }) => panesOf(state.panes, workspace));

export function useCurrentAssistant() {
  const chosen = useUi((ui) => ui.assistant);
  const inFront = useInFront();
  return useHost(({ state }) => (inFront ? currentAssistant(state.assistants, chosen) : undefined));
}

/** None while an assistant or another host shows. */
export function useCurrentWorkspace() {
  const workspace = useLastWorkspace();
  const inFront = useInFront();
  return useCurrentAssistant() || !inFront ? undefined : workspace;
}

/** The one that shows, or that an assistant covers. */
export function useLastWorkspace() {
  const chosen = useUi((ui) => ui.workspace);
  return useHost(({ state }) => currentWorkspace(state.workspaces, chosen));
}

export function useAgentName(): (id: string) => string {
  const names = useUi(({ agentNames }) => agentNames);
  return useCallback((id) => names[id] ?? id, [names]);
}

/** The inbox of all hosts, without what is muted or snoozed. */
export function useWaiting() {
  const inbox = useAppWindow(({ inbox }) => inbox);
  return useMemo(() => inbox.filter(needsAttention), [inbox]);
}

export const useInboxItem = (pane: string) =>
  useHost(({ state }) => Object.values(state.inbox).find((item) => item.pane === pane));

/** Whether a phone's inbox and list of panes are showing. */
export function useHome(): boolean {
  const phone = useDevice(({ phone }) => phone);
  return useUi(({ home }) => home) && phone;
}
