import { createContext, use, useCallback, useMemo } from 'react';
import type { ClientSnapshot } from '../../client/client.ts';
import type { Pane } from '../../protocol/pane.ts';
import { type Device, device } from './device.ts';
import { currentAssistant, currentWorkspace, panesOf, waitingItems } from './selectors.ts';
import { useSource } from './store.ts';
import type { UiState, Workbench } from './workbench.ts';

export const WorkbenchContext = createContext<Workbench | null>(null);

export const useWorkbench = () => use(WorkbenchContext) as Workbench;
export const useHost = <Part>(select: (snapshot: ClientSnapshot) => Part) => useSource(useWorkbench().client, select);
export const useUi = <Part>(select: (state: UiState) => Part) => useSource(useWorkbench().ui, select);
export const useDevice = <Part>(select: (state: Device) => Part) => useSource(device, select);

export const useOnline = () => useHost(({ status }) => status === 'online');
export const usePane = (id: string | undefined) => useHost(({ state }) => (id ? state.panes[id] : undefined));

export function usePanes(workspace: string): Pane[] {
  const panes = useHost(({ state }) => state.panes);
  return useMemo(() => panesOf(panes, workspace), [panes, workspace]);
}

export function useCurrentAssistant() {
  const chosen = useUi((ui) => ui.assistant);
  return useHost(({ state }) => currentAssistant(state.assistants, chosen));
}

/** None while an assistant shows. */
export function useCurrentWorkspace() {
  const workspace = useLastWorkspace();
  return useCurrentAssistant() ? undefined : workspace;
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

/** The inbox, without what is muted or snoozed. */
export function useWaiting() {
  const inbox = useHost(({ state }) => state.inbox);
  return useMemo(() => waitingItems(inbox), [inbox]);
}

export const useInboxItem = (pane: string) =>
  useHost(({ state }) => Object.values(state.inbox).find((item) => item.pane === pane));
