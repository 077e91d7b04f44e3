import type { Client } from '../../../client/client.ts';
import { keyOn } from '../app/keys.ts';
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

/** A value in this browser's storage. A full or forbidden storage costs only the remembering. */
export function remembered<T>(key: string): { get(): T | null; set(value: T | null): void } {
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
      } catch {}
    },
  };
}

const stores = new Map<string, Store<SidePanelState>>();

export function sidePanelOf(client: Client, id: string): Store<SidePanelState> {
  const workspace = keyOn(client, id);
  const known = stores.get(workspace);
  if (known) return known;
  const memory = remembered<SidePanelState>(`beside ${workspace}`);
  const store = new Store({ ...INITIAL, ...memory.get() });
  store.subscribe(() => memory.set(store.getSnapshot()));
  stores.set(workspace, store);
  return store;
}

export function toggleTool(client: Client, workspace: string, tool: Tool): void {
  const store = sidePanelOf(client, workspace);
  store.update({ tool: store.getSnapshot().tool === tool ? null : tool });
}
