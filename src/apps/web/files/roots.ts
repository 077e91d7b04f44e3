import { checkoutName, folderIn, holding } from '../../../client/checkouts.ts';
import type { Client } from '../../../client/client.ts';

/** A workspace's folder in one checkout. For its own, `path` is empty, and the paths of its files are relative. */
export interface Root {
  path: string;
  name: string;
}

/** The `path` of the workspace's own root. */
export const OWN_ROOT = '';

/** None outside a repository. */
export async function rootsOf(client: Client, workspace: string): Promise<Root[]> {
  const home = client.getSnapshot().state.workspaces[workspace]?.path;
  if (home === undefined) return [];
  const checkouts = await client.api.checkouts.names({ checkout: home }).catch(() => []);
  return checkouts.map((checkout) => {
    const path = folderIn(checkouts, checkout, home);
    return { path: path === home ? OWN_ROOT : path, name: checkoutName(checkout) };
  });
}

/** That of the linked worktree which holds a path, if one does. */
export async function linkedRootOf(client: Client, workspace: string, path: string): Promise<Root | undefined> {
  const roots = path.startsWith('/') ? await rootsOf(client, workspace) : [];
  return holding(
    roots.filter((root) => root.path),
    path,
  );
}

export const under = (folder: string, name: string): string => (folder ? `${folder}/${name}` : name);
