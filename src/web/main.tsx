import { createRoot } from 'react-dom/client';
import { dialFromBrowser } from '../client/browser.ts';
import { Client } from '../client/client.ts';
import { App } from './app/App.tsx';
import { readAddress, writeAddress } from './app/address.ts';
import { WorkbenchContext } from './app/context.ts';
import { redeem, storedCredential } from './app/credential.ts';
import { device } from './app/device.ts';
import { followPopouts, holdPopout } from './app/popouts.ts';
import { SignedOut } from './app/SignedOut.tsx';
import { VIEWS, type View, Workbench } from './app/workbench.ts';
import { openTaskDialog, showTask } from './board/state.ts';
import { registerCommands } from './commands/register.ts';
import { preloadDock } from './layout/Stages.tsx';
import { loadTerminalFont } from './xterm/appearance.ts';

const root = createRoot(document.getElementById('root') as HTMLElement);
const popout = readAddress().pane ?? null;
let workbench: Workbench | undefined;

/** Runs at load, and when a new link is pasted into the open tab. */
async function followAddress(): Promise<void> {
  const { token, task, ...address } = readAddress();
  writeAddress(address);
  const docked = !popout && !device.getSnapshot().phone;
  const [linkError] = await Promise.all([token ? redeem(token) : null, loadTerminalFont(), docked && preloadDock()]);
  if (!storedCredential()) return root.render(<SignedOut reason={linkError} />);

  if (!workbench || workbench.client.getSnapshot().status === 'unauthorized') {
    workbench?.dispose();
    workbench = new Workbench(new Client(() => dialFromBrowser(storedCredential() ?? '', 'a browser')), popout);
    registerCommands(workbench);
  }
  const view = Object.hasOwn(VIEWS, address.view ?? '') ? (address.view as View) : null;
  const { workspace = null, assistant = null } = address;
  workbench.ui.update({ workspace, assistant, view, home: !view && !assistant && !docked });
  if (task) {
    showTask(workbench, task);
    openTaskDialog(workbench, { type: 'terminal', task });
  }
  root.render(
    <WorkbenchContext value={workbench}>
      <App linkError={linkError} />
    </WorkbenchContext>,
  );
}

if (popout) holdPopout(popout);
else followPopouts();
// A file dropped beside a pane would take the place of the page.
for (const type of ['dragover', 'drop'] as const) {
  window.addEventListener(type, (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault());
}
window.addEventListener('hashchange', followAddress);
void followAddress();
