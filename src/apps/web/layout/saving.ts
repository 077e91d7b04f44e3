// Every window shows the layout that the server has. Each also places new panes by itself, to suit its own size, and that
// must never replace what a user arranged elsewhere. So a layout counts the users' changes, and a higher count wins.

import type { Client } from '../../../client/client.ts';
import { ignoreShown } from '../app/failures.ts';
import { keyOn } from '../app/keys.ts';
import { panesOf } from '../app/selectors.ts';
import type { Arrangement } from './arrangement.ts';

/** A burst of changes is saved once. The window that has the keyboard goes first, and so decides where a new pane is. */
const SAVE_DELAY_MS = { focused: 200, background: 1000 };

/** Saves the layout after each change, once the server is there, and follows other windows' saves. Returns how to stop. */
export function shareLayout(arrangement: Arrangement, client: Client, workspace: string): () => void {
  const stored = () =>
    client.getSnapshot().state.workspaces[workspace]?.layout as { changes?: number } | null | undefined;
  let heard = stored();
  let changes = heard?.changes ?? 0;
  let unsaved = false;
  /** What this window saved, oldest first, until a later layout is heard. Following it would undo what the user has begun. */
  let echoes: string[] = [];
  let timer: ReturnType<typeof setTimeout> | undefined;

  const save = () => {
    clearTimeout(timer);
    timer = undefined;
    if (!unsaved || !client.online) return;
    unsaved = false;
    const layout = { ...arrangement.save(), changes };
    echoes.push(JSON.stringify(layout));
    client.api.workspaces.saveLayout({ workspace, layout }).catch(ignoreShown);
  };
  const saveSoon = () => {
    unsaved = !client.getSnapshot().observing;
    timer ??= setTimeout(save, SAVE_DELAY_MS[document.hasFocus() ? 'focused' : 'background']);
  };
  const follow = () => {
    if (stored() === heard) return;
    heard = stored();
    const echo = echoes.indexOf(JSON.stringify(heard));
    echoes = echo === -1 ? [] : echoes.slice(echo);
    if (echo !== -1) return;
    if ((heard?.changes ?? 0) < changes) return saveSoon();
    changes = heard?.changes ?? 0;
    unsaved = false;
    const panes = panesOf(client.getSnapshot().state.panes, workspace).map(({ id }) => id);
    arrangement.follow(heard, panes);
  };

  arrangement.onChange = (change) => {
    if (change === 'arranged' && !client.getSnapshot().observing) changes++;
    saveSoon();
  };
  const unsubscribe = client.subscribe(() => {
    follow();
    if (!timer) save();
  });
  window.addEventListener('pagehide', save);

  return () => {
    arrangement.onChange = () => {};
    unsubscribe();
    clearTimeout(timer);
    window.removeEventListener('pagehide', save);
  };
}

/** Which tabs are in front is this window's own, and comes back after a reload. */
export function rememberFront(arrangement: Arrangement, client: Client, workspace: string): void {
  const key = `front ${keyOn(client, workspace)}`;
  arrangement.bringToFront(JSON.parse(sessionStorage.getItem(key) ?? '[]'));
  arrangement.dock.onDidLayoutChange(() => sessionStorage.setItem(key, JSON.stringify(arrangement.inFront)));
}
