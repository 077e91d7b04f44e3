import { createRoot } from 'react-dom/client';
import { keyOf } from '../../client/all-hosts.ts';
import { dialFromBrowser } from '../../client/browser.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { PushMessage } from '../../protocol/host.ts';
import { App } from './app/App.tsx';
import { readAddress, replaceAddress } from './app/address.ts';
import { AppWindow } from './app/app-window.ts';
import { redeem, storedCredential } from './app/credential.ts';
import { device } from './app/device.ts';
import { recordNavigation, showAddress } from './app/navigation.ts';
import { followPopouts, holdPopout } from './app/popouts.ts';
import { SignedOut } from './app/SignedOut.tsx';
import { registerCommands } from './commands/register.ts';
import { catchStrayKeys } from './keyboard/stray-keys.ts';
import { catchStrayText } from './keyboard/stray-text.ts';
import { preloadDock } from './layout/PaneAreas.tsx';
import { watchPresence } from './tasks/absence.ts';
import { openTaskDialog, showTask } from './tasks/state.ts';
import { loadTerminalFont } from './xterm/appearance.ts';

const root = createRoot(document.getElementById('root') as HTMLElement);
const { pane: popout = null, host: popoutHost } = readAddress();
let appWindow: AppWindow | undefined;

/** The credential is read each time, since another tab may sign in or out. */
async function dial(host?: string) {
  const credential = storedCredential();
  if (!credential) throw new PaddockError('unauthorized', 'This browser is signed out.');
  return dialFromBrowser(credential, host);
}

/** Runs at load, for Back and Forward, and when a new link is pasted into the open tab. */
async function followAddress(): Promise<void> {
  const { token, terminal, request, ...address } = readAddress();
  // The history keeps no token.
  replaceAddress(address);
  const docked = !popout && !device.getSnapshot().phone;
  const canDraw = Promise.all([loadTerminalFont(), docked && preloadDock()]);
  const linkError = token ? await redeem(token) : null;
  if (!storedCredential()) return root.render(<SignedOut reason={linkError} />);

  const isNew = !appWindow || appWindow.local.client.getSnapshot().status === 'unauthorized';
  if (!appWindow || isNew) {
    appWindow?.dispose();
    appWindow = new AppWindow(dial, popout, registerCommands);
  }
  await canDraw;
  // Until the server answers, this says that it has not. A popped-out window would close for want of its pane.
  if (address.host && !popout) root.render(<App appWindow={appWindow} linkError={linkError} />);
  const hostSession = await appWindow.findOnceListed(address.host);
  if (hostSession) showAddress(hostSession, address);
  else if (popout) window.close();
  else appWindow.local.ui.update({ error: `There is no host "${address.host}".` });
  if (isNew && !popout) recordNavigation(appWindow);
  if (hostSession && terminal) {
    showTask(hostSession, terminal);
    openTaskDialog(hostSession, { type: 'terminal', task: terminal });
  }
  if (hostSession && request) void appWindow.openRequest(hostSession.host, request);
  root.render(<App appWindow={appWindow} linkError={linkError} />);
}

if (popout) holdPopout(keyOf(popoutHost, popout));
else followPopouts();
watchPresence();
catchStrayKeys(() => appWindow?.current);
catchStrayText(() =>
  appWindow?.current.ui.update({ notice: 'What you typed was in no text box, so the rest of it did nothing.' }),
);
navigator.serviceWorker?.addEventListener('message', ({ data }: MessageEvent<PushMessage>) =>
  appWindow?.openRequest(data.host, data.item),
);
// A file dropped beside a pane would take the place of the page.
for (const type of ['dragover', 'drop'] as const) {
  window.addEventListener(type, (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault());
}
window.addEventListener('hashchange', followAddress);
void followAddress();
