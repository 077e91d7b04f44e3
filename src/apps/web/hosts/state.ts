import type { Host } from '../../../protocol/host.ts';
import { useHostSession, useLocal, useOnline } from '../app/context.ts';
import type { HostSession } from '../app/host-session.ts';
import { Store } from '../app/store.ts';

export type HostDialog =
  { type: 'add' } | { type: 'install' | 'remove'; name: string } | { type: 'move'; from: HostSession; pane: string };

export const hostDialog = new Store<{ open: HostDialog | null }>({ open: null });
export const openHostDialog = (open: HostDialog): void => hostDialog.update({ open });

export const useHostRecord = (name: string | null | undefined) =>
  useLocal(({ state }) => (name ? state.hosts[name.toLowerCase()] : undefined));

/** Whether this is another host, and what shows of it is only the last that was known. */
export function useStale(): boolean {
  const online = useOnline();
  return useHostSession().host !== null && !online;
}

export const statusWord = ({ status, question }: Host): string =>
  question ? 'asking' : status === 'uninstalled' ? 'not installed' : status;

export const toneOfHost = ({ status }: Host) =>
  status === 'online' || status === 'connecting' ? 'quiet' : 'attention';
