import type { Client } from '../../../client/client.ts';
import { ignoreShown } from '../app/failures.ts';
import type { Arrangement } from './arrangement.ts';

/** A burst of changes is saved once. */
const SAVE_DELAY_MS = 200;

/** Tells this window's saves from those of others. */
const WINDOW = crypto.randomUUID();

/** Saves the layout after each change, once the server is there, and follows other windows' saves. Returns how to stop. */
export function shareLayout(arrangement: Arrangement, client: Client, workspace: string): () => void {
  const stored = () => client.getSnapshot().state.workspaces[workspace]?.layout as { by?: string } | null | undefined;
  let heard = stored();
  /** The layout as it was last saved or followed. Saving it again would bounce it between windows. */
  let shared = '';
  let unsaved = false;
  let timer: ReturnType<typeof setTimeout> | undefined;

  const save = () => {
    timer = undefined;
    if (client.getSnapshot().observing) unsaved = false;
    if (!unsaved || !client.online) return;
    unsaved = false;
    const layout = arrangement.save();
    if (JSON.stringify(layout) === shared) return;
    shared = JSON.stringify(layout);
    client.api.workspaces.saveLayout({ workspace, layout: { ...layout, by: WINDOW } }).catch(ignoreShown);
  };
  const follow = () => {
    if (stored() === heard) return;
    heard = stored();
    if (heard?.by === WINDOW || unsaved) return;
    arrangement.follow(heard);
    shared = JSON.stringify(arrangement.save());
  };

  const changes = arrangement.dock.onDidLayoutChange(() => {
    // A window in the background also places new panes, but must not overwrite what the user arranged in another.
    if (!document.hasFocus() || JSON.stringify(arrangement.save()) === shared) return;
    unsaved = true;
    timer ??= setTimeout(save, SAVE_DELAY_MS);
  });
  const unsubscribe = client.subscribe(() => {
    follow();
    if (!timer) save();
  });
  window.addEventListener('pagehide', save);

  return () => {
    changes.dispose();
    unsubscribe();
    clearTimeout(timer);
    window.removeEventListener('pagehide', save);
  };
}
