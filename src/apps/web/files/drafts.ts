// Unsaved edits, in the browser's storage. A window holds a Web Lock on each draft of its own, so that no other window
// overwrites or removes it. One with no lock was left by a window that has gone, and the next to open the file takes it.

import type { Client } from '../../../client/client.ts';
import { keyOn } from '../app/keys.ts';
import { lastingKey, remembered } from '../side-panel/state.ts';
import type { TextForm } from './text-form.ts';

export interface Draft {
  text: string;
  form: TextForm;
  /** The version and the text that the edits started from. 0.1.0 stored no text. */
  version: string | null;
  base?: string | null;
  /** See `theirSide`. */
  theirs?: string | null;
}

/** The workspace's drafts. A key is a prefix and the file's path, then a NUL and a name of its own. */
function stored(client: Client, workspace: string): { key: string; path: string }[] {
  // 0.1.0 went by the workspace's id.
  const prefixes = [`edits ${lastingKey(client, workspace)}\0`, `edits ${keyOn(client, workspace)} `];
  return Object.keys(localStorage).flatMap((key) => {
    const prefix = prefixes.find((prefix) => key.startsWith(prefix));
    return prefix ? { key, path: key.slice(prefix.length).replace(/\0.*/, '') } : [];
  });
}

/** The paths of the files whose drafts no window has. */
export async function leftDrafts(client: Client, workspace: string): Promise<string[]> {
  const { held = [] } = await navigator.locks.query();
  return stored(client, workspace)
    .filter(({ key }) => !held.some(({ name }) => name === key))
    .map(({ path }) => path);
}

/** Resolves to how to release it, or to null if another window has it. */
const lock = (key: string) =>
  new Promise<(() => void) | null>((resolve) => {
    void navigator.locks.request(key, { ifAvailable: true }, (granted) =>
      granted ? new Promise<void>((release) => resolve(release)) : resolve(null),
    );
  });

export interface DraftSlot {
  get(): Draft | null;
  /** False if the storage has no room for it. */
  set(draft: Draft | null): boolean;
  release(): void;
}

/** This window's place for a file's draft, which holds one already if another window left it. */
export async function claimDraft(client: Client, workspace: string, path: string): Promise<DraftSlot> {
  const left = stored(client, workspace).filter((draft) => draft.path === path);
  for (;;) {
    const key = left.shift()?.key ?? `edits ${lastingKey(client, workspace)}\0${path}\0${crypto.randomUUID()}`;
    const release = await lock(key);
    if (release) return { ...remembered<Draft>(key), release };
  }
}
