import type { Client } from '../../../client/client.ts';
import { keyOn } from '../app/keys.ts';
import { isPopout } from '../app/popouts.ts';
import { Store } from '../app/store.ts';

export type Tool = 'files' | 'browser' | 'notes';

/** What this browser shows beside one workspace's terminals. It comes back after a reload. */
export interface SidePanelState {
  tool: Tool | null;
  width: number;
  address: string;
  /** The folder that the tree shows: empty for the workspace's own, or the same one in a linked worktree. */
  root: string;
  tabs: string[];
  activeTab: string | null;
}

const INITIAL: SidePanelState = { tool: null, width: 640, address: '', root: '', tabs: [], activeTab: null };

/** A value in this browser's storage. `set` returns false if that is full or forbidden. */
export function remembered<T>(key: string): { get(): T | null; set(value: T | null): boolean } {
  return {
    get() {
      try {
        return JSON.parse(localStorage.getItem(key) ?? 'null');
      } catch {
        return null;
      }
    },
    set(value) {
      try {
        localStorage.removeItem(key);
        if (value !== null) localStorage.setItem(key, JSON.stringify(value));
        return true;
      } catch {
        return false;
      }
    },
  };
}

/** For what must outlast closing a workspace, which comes back with another id. */
export const lastingKey = (client: Client, workspace: string): string =>
  keyOn(client, client.getSnapshot().state.workspaces[workspace]?.path ?? workspace);

function rememberedPanel(client: Client, id: string): Store<SidePanelState> {
  const memory = remembered<SidePanelState>(`beside ${lastingKey(client, id)}`);
  // 0.1.0 went by the id.
  const saved = memory.get() ?? remembered<SidePanelState>(`beside ${keyOn(client, id)}`).get();
  const store = new Store({ ...INITIAL, ...saved });
  store.subscribe(() => memory.set(store.getSnapshot()));
  return store;
}

const stores = new Map<string, Store<SidePanelState>>();

export function sidePanelOf(client: Client, id: string): Store<SidePanelState> {
  const workspace = keyOn(client, id);
  const known = stores.get(workspace);
  if (known) return known;
  // A popped-out window opens on its pane alone, whatever the full window shows.
  const store = isPopout() ? new Store({ ...INITIAL, width: window.innerWidth / 2 }) : rememberedPanel(client, id);
  stores.set(workspace, store);
  return store;
}

export function toggleTool(client: Client, workspace: string, tool: Tool): void {
  const store = sidePanelOf(client, workspace);
  store.update({ tool: store.getSnapshot().tool === tool ? null : tool });
}
