// The settings screens. The shell loads this file at once, so anything heavy belongs behind `import()`.

import { Settings as Gear } from 'lucide-react';
import { HostSessionContext, useHostSession, useObserving } from '../app/context.ts';
import { deferred } from '../app/deferred.tsx';
import type { HostSession } from '../app/host-session.ts';
import { Store, useSource } from '../app/store.ts';
import { useStale } from '../hosts/state.ts';
import { IconButton } from '../ui/IconButton.tsx';

const SettingsDialog = deferred(async () => (await import('./SettingsDialog.tsx')).SettingsDialog);

/** It is closed while it has no page. */
export const settingsDialog = new Store<{ page: string | null }>({ page: null });
export const openSettings = (page: string) => settingsDialog.update({ page });
const open = () => openSettings('general');
const close = () => settingsDialog.update({ page: null });

/** Always mounted, beside the shell's dialogs. */
export function Settings() {
  const page = useSource(settingsDialog, ({ page }) => page);
  const observing = useObserving();
  const hostSession = useHostSession();
  // The way to mend a host that is offline is among the local settings.
  const owner = useStale() ? hostSession.appWindow.local : hostSession;
  return (
    <HostSessionContext value={owner}>
      {page && !observing && <SettingsDialog page={page} setPage={openSettings} onClose={close} />}
    </HostSessionContext>
  );
}

/** Sits at the foot of the sidebar or the rail, or among the workspace tabs. There is room for one `IconButton`. */
export function SettingsButton() {
  if (useObserving()) return null;
  return <IconButton icon={Gear} label="Settings" onClick={open} />;
}

/** Called once for each host, before it has connected. */
export function registerSettingsCommands(hostSession: HostSession): void {
  hostSession.commands.add({ id: 'settings', section: 'Go', title: 'Settings', icon: Gear, key: ',', run: open });
}
