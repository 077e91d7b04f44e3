import type { Client } from '../../client/client.ts';
import { settled } from '../pane/control.ts';
import type { Arrangement } from './arrangement.ts';

/** A burst of changes is saved once. */
const SAVE_DELAY_MS = 200;

/** Sends the layout to the server after each change, and once it is back if it was away. Returns how to stop. */
export function saveLayoutChanges(arrangement: Arrangement, client: Client, workspace: string): () => void {
  let unsaved = false;
  let timer: ReturnType<typeof setTimeout> | undefined;

  const save = () => {
    timer = undefined;
    if (!unsaved || client.getSnapshot().status !== 'online') return;
    unsaved = false;
    void settled(client.api.workspaces.saveLayout({ workspace, layout: arrangement.save() }));
  };
  const changes = arrangement.dock.onDidLayoutChange(() => {
    // A window in the background also places new panes, but must not overwrite what the user arranged in another.
    if (!document.hasFocus()) return;
    unsaved = true;
    timer ??= setTimeout(save, SAVE_DELAY_MS);
  });
  const unsubscribe = client.subscribe(() => timer ?? save());
  window.addEventListener('pagehide', save);

  return () => {
    changes.dispose();
    unsubscribe();
    clearTimeout(timer);
    window.removeEventListener('pagehide', save);
  };
}
