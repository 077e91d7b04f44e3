import { createRoot } from 'react-dom/client';
import { keyOf } from '../../client/all-hosts.ts';
import { dialFromBrowser } from '../../client/browser.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { PushMessage } from '../../protocol/host.ts';
import { App } from './app/App.tsx';
import { readAddress, writeAddress } from './app/address.ts';
import { AppWindow } from './app/app-window.ts';
import { redeem, storedCredential } from './app/credential.ts';
import { device } from './app/device.ts';
import { VIEWS, type View } from './app/host-session.ts';
import { followPopouts, holdPopout } from './app/popouts.ts';
import { SignedOut } from './app/SignedOut.tsx';
import { registerCommands } from './commands/register.ts';
import { catchStrayKeys } from './keyboard/stray-keys.ts';
import { preloadDock } from './layout/PaneAreas.tsx';
import { openTaskDialog, showTask } from './tasks/state.ts';
import { loadTerminalFont } from './xterm/appearance.ts';

const root = createRoot(document.getElementById('root') as HTMLElement);
const { pane: popout = null, host: popoutHost } = readAddress();
let appWindow: AppWindow | undefined;

/** The credential is read each time, since another tab may sign in or out. */
async function dial(host?: string) {
  const credential = storedCredential();
  if (!credential) throw new PaddockError('unauthorized', 'This browser is signed out.');
  return dialFromBrowser(credential, 'a browser', host);
}

/** Runs at load, and when a new link is pasted into the open tab. */
async function followAddress(): Promise<void> {
  const { token, task, request, ...address } = readAddress();
  writeAddress(address);
  const docked = !popout && !device.getSnapshot().phone;
  const [linkError] = await Promise.all([token ? redeem(token) : null, loadTerminalFont(), docked && preloadDock()]);
  if (!storedCredential()) return root.render(<SignedOut reason={linkError} />);

  if (!appWindow || appWindow.local.client.getSnapshot().status === 'unauthorized') {
    appWindow?.dispose();
    appWindow = new AppWindow(dial, popout, registerCommands);
  }
  // Until the server answers, this says that it has not. A popped-out window would close for want of its pane.
  if (address.host && !popout) root.render(<App appWindow={appWindow} linkError={linkError} />);
  const hostSession = await appWindow.findOnceListed(address.host);
  const view = address.view && Object.hasOwn(VIEWS, address.view) ? (address.view as View) : null;
  const { workspace = null, assistant = null } = address;
  if (hostSession) {
    appWindow.switchTo(hostSession);
    hostSession.ui.update({ workspace, assistant, view, home: !view && !assistant && !docked });
  } else if (popout) window.close();
  else appWindow.local.ui.update({ error: `There is no host "${address.host}".` });
  if (hostSession && task) {
    showTask(hostSession, task);
    openTaskDialog(hostSession, { type: 'terminal', task });
  }
  if (hostSession && request) void appWindow.openRequest(hostSession.host, request);
  root.render(<App appWindow={appWindow} linkError={linkError} />);
}

if (popout) holdPopout(keyOf(popoutHost, popout));
else followPopouts();
catchStrayKeys(() => appWindow?.current);
navigator.serviceWorker?.addEventListener('message', ({ data }: MessageEvent<PushMessage>) =>
  appWindow?.openRequest(data.host, data.item),
);
// A file dropped beside a pane would take the place of the page.
for (const type of ['dragover', 'drop'] as const) {
  window.addEventListener(type, (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault());
}
window.addEventListener('hashchange', followAddress);
void followAddress();
