import { createRoot } from 'react-dom/client';
import { dialFromBrowser } from '../client/browser.ts';
import { Client } from '../client/client.ts';
import { App } from './app/App.tsx';
import { readAddress, writeAddress } from './app/address.ts';
import { WorkbenchContext } from './app/context.ts';
import { redeem, storedCredential } from './app/credential.ts';
import { SignedOut } from './app/SignedOut.tsx';
import { Workbench } from './app/workbench.ts';
import { registerCommands } from './commands/register.ts';
import { loadTerminalFont } from './xterm/appearance.ts';

const root = createRoot(document.getElementById('root') as HTMLElement);
let workbench: Workbench | undefined;

/** Runs at load, and when a new link is pasted into the open tab. */
async function followAddress(): Promise<void> {
  const { token, workspace } = readAddress();
  writeAddress(workspace);
  const [linkError] = await Promise.all([token ? redeem(token) : null, loadTerminalFont()]);
  if (!storedCredential()) return root.render(<SignedOut reason={linkError} />);

  if (!workbench || workbench.client.getSnapshot().status === 'unauthorized') {
    workbench?.dispose();
    workbench = new Workbench(new Client(() => dialFromBrowser(storedCredential() ?? '', 'a browser')));
    registerCommands(workbench);
  }
  if (workspace) workbench.showWorkspace(workspace);
  root.render(
    <WorkbenchContext value={workbench}>
      <App linkError={linkError} />
    </WorkbenchContext>,
  );
}

window.addEventListener('hashchange', followAddress);
void followAddress();
