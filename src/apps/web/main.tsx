import { createRoot } from 'react-dom/client';
import { keyOf } from '../../client/all-hosts.ts';
import { dialFromBrowser } from '../../client/browser.ts';
import type { PushMessage } from '../../protocol/host.ts';
import { App } from './app/App.tsx';
import { readAddress, writeAddress } from './app/address.ts';
import { redeem, storedCredential } from './app/credential.ts';
import { Desk } from './app/desk.ts';
import { device } from './app/device.ts';
import { followPopouts, holdPopout } from './app/popouts.ts';
import { SignedOut } from './app/SignedOut.tsx';
import { VIEWS, type View } from './app/workbench.ts';
import { registerCommands } from './commands/register.ts';
import { preloadDock } from './layout/Stages.tsx';
import { openTaskDialog, showTask } from './tasks/state.ts';
import { loadTerminalFont } from './xterm/appearance.ts';

const root = createRoot(document.getElementById('root') as HTMLElement);
const { pane: popout = null, host: popoutHost } = readAddress();
let desk: Desk | undefined;

/** Runs at load, and when a new link is pasted into the open tab. */
async function followAddress(): Promise<void> {
  const { token, task, request, ...address } = readAddress();
  writeAddress(address);
  const docked = !popout && !device.getSnapshot().phone;
  const [linkError] = await Promise.all([token ? redeem(token) : null, loadTerminalFont(), docked && preloadDock()]);
  if (!storedCredential()) return root.render(<SignedOut reason={linkError} />);

  if (!desk || desk.local.client.getSnapshot().status === 'unauthorized') {
    desk?.dispose();
    desk = new Desk((host) => dialFromBrowser(storedCredential() ?? '', 'a browser', host), popout, registerCommands);
  }
  // Until the server answers, this says that it has not. A popped-out window would close for want of its pane.
  if (address.host && !popout) root.render(<App desk={desk} linkError={linkError} />);
  const workbench = await desk.arrival(address.host);
  const view = Object.hasOwn(VIEWS, address.view ?? '') ? (address.view as View) : null;
  const { workspace = null, assistant = null } = address;
  if (workbench) {
    desk.switchTo(workbench);
    workbench.ui.update({ workspace, assistant, view, home: !view && !assistant && !docked });
  } else if (popout) window.close();
  else desk.local.ui.update({ error: `There is no host "${address.host}".` });
  if (workbench && task) {
    showTask(workbench, task);
    openTaskDialog(workbench, { type: 'terminal', task });
  }
  if (workbench && request) void desk.openRequest(workbench.host, request);
  root.render(<App desk={desk} linkError={linkError} />);
}

if (popout) holdPopout(keyOf(popoutHost, popout));
else followPopouts();
navigator.serviceWorker?.addEventListener('message', ({ data }: MessageEvent<PushMessage>) =>
  desk?.openRequest(data.host, data.item),
);
// A file dropped beside a pane would take the place of the page.
for (const type of ['dragover', 'drop'] as const) {
  window.addEventListener(type, (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault());
}
window.addEventListener('hashchange', followAddress);
void followAddress();
