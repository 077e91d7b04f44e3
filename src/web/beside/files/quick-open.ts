import { File } from 'lucide-react';
import type { Workbench } from '../../app/workbench.ts';
import type { PaletteSource } from '../../commands/registry.ts';
import { bestMatches } from './fuzzy.ts';

const SHOWN = 50;

/** Agents add files all the time, so the list is fetched again after this long without a search. */
const FRESH_MS = 5000;

interface Index {
  workspace: string;
  usedAt: number;
  paths: Promise<{ asStored: string[]; lowerCase: string[] }>;
}

/** Finds a workspace's files by a few of their letters. `name:12` opens at a line. */
export function quickOpen(
  workbench: Workbench,
  open: (workspace: string, path: string, line?: number) => void,
): PaletteSource {
  let index: Index | undefined;
  const fetchPaths = async (workspace: string) => {
    const { paths } = await workbench.client.api.files.index({ workspace });
    const split = (joined: string) => (joined ? joined.split('\0') : []);
    return { asStored: split(paths), lowerCase: split(paths.toLowerCase()) };
  };

  return {
    id: 'files',
    title: 'Files',
    alone: true,
    async search(query, signal) {
      const workspace = workbench.workspace?.id;
      if (!workspace) return [];
      if (index?.workspace !== workspace || Date.now() - index.usedAt > FRESH_MS) {
        index = { workspace, usedAt: 0, paths: fetchPaths(workspace) };
      }
      index.usedAt = Date.now();
      const { asStored, lowerCase } = await index.paths;
      if (signal.aborted) return [];
      const [, words = '', line] = /^(.*?)(?::(\d*))?$/s.exec(query.trim()) ?? [];
      return bestMatches(lowerCase, words, SHOWN).map((at) => {
        const path = asStored[at] ?? '';
        const name = path.lastIndexOf('/') + 1;
        const run = () => open(workspace, path, Number(line) || undefined);
        return { id: `file ${path}`, title: path.slice(name), detail: path.slice(0, name), icon: File, run };
      });
    },
  };
}
