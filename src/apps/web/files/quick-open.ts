import { File } from 'lucide-react';
import { bestMatches } from '../../../client/fuzzy.ts';
import type { HostSession } from '../app/host-session.ts';
import type { PaletteSource } from '../commands/registry.ts';
import { sidePanelOf } from '../side-panel/state.ts';
import { linkedRootOf, OWN_ROOT, type Root, under } from './roots.ts';

const SHOWN = 50;

/** Agents add files all the time, so the list is fetched again after this long without a search. */
const FRESH_MS = 5000;

interface Index {
  workspace: string;
  /** It says which checkout is searched. */
  near: string;
  usedAt: number;
  paths: Promise<{ root: Root | undefined; asStored: string[]; lowerCase: string[] }>;
}

/** Finds files by a few of their letters, in the checkout of the tree or else of the active pane. `name:12` opens at a line. */
export function quickOpen(
  hostSession: HostSession,
  open: (workspace: string, path: string, line?: number) => void,
): PaletteSource {
  let index: Index | undefined;
  const fetchPaths = async (workspace: string, near: string) => {
    const root = await linkedRootOf(hostSession.client, workspace, near);
    const { paths } = await hostSession.client.api.files.index({ workspace, path: root?.path });
    const split = (joined: string) => (joined ? joined.split('\0') : []);
    return { root, asStored: split(paths), lowerCase: split(paths.toLowerCase()) };
  };

  return {
    id: 'files',
    title: 'Files',
    alone: true,
    async search(query, signal) {
      const workspace = hostSession.workspace?.id;
      if (!workspace) return [];
      const panel = sidePanelOf(hostSession.client, workspace).getSnapshot();
      const near = panel.tool === 'files' ? panel.root : (hostSession.activePane?.cwd ?? OWN_ROOT);
      if (index?.workspace !== workspace || index.near !== near || Date.now() - index.usedAt > FRESH_MS) {
        index = { workspace, near, usedAt: 0, paths: fetchPaths(workspace, near) };
      }
      index.usedAt = Date.now();
      const { root, asStored, lowerCase } = await index.paths;
      if (signal.aborted) return [];
      const [, words = '', line] = /^(.*?)(?::(\d*))?$/s.exec(query.trim()) ?? [];
      return bestMatches(lowerCase, words, SHOWN).flatMap((at) => {
        const path = asStored[at];
        if (path === undefined) return [];
        const name = path.lastIndexOf('/') + 1;
        const run = () => open(workspace, root ? under(root.path, path) : path, Number(line) || undefined);
        const detail = `${root ? `${root.name}: ` : ''}${path.slice(0, name)}`;
        return { id: `file ${path}`, title: path.slice(name), detail, icon: File, run };
      });
    },
  };
}
