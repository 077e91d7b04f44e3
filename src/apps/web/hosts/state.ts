import type { Host } from '../../../protocol/host.ts';
import { useLocal, useOnline, useWorkbench } from '../app/context.ts';
import { Store } from '../app/store.ts';
import type { Workbench } from '../app/workbench.ts';

export type HostDialog =
  { type: 'add' } | { type: 'install' | 'remove'; name: string } | { type: 'move'; from: Workbench; pane: string };

export const hostDialog = new Store<{ open: HostDialog | null }>({ open: null });
export const openHostDialog = (open: HostDialog): void => hostDialog.update({ open });

export const useHostRecord = (name: string | null | undefined) =>
  useLocal(({ state }) => (name ? state.hosts[name.toLowerCase()] : undefined));

/** Whether this is another host, and what shows of it is only the last that was known. */
export function useStale(): boolean {
  const online = useOnline();
  return useWorkbench().host !== null && !online;
}

export const statusWord = ({ status, question }: Host): string =>
  question ? 'asking' : status === 'uninstalled' ? 'not installed' : status;

export const toneOfHost = ({ status }: Host) =>
  status === 'online' || status === 'connecting' ? 'quiet' : 'attention';
