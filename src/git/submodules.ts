// A new checkout gets the submodules that the user has checked out, from the user's own copies. So it needs no network.

import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { deleteFolder } from '../platform/delete.ts';
import { gitFolders } from '../platform/project.ts';
import { asText, type Git } from './git.ts';
import { promisorOf } from './partial.ts';

export const SUBMODULE_MODE = '160000';

/** Makes `folder` a copy of the repository that `source` is in, at that commit. */
export type CloneAt = (source: Git, folder: string, commit: string) => Promise<void>;

/** Its objects are hard links, it shares the LFS files of the user's copy, and it has the same `origin`. */
const cloneOnHost: CloneAt = async (source, folder, commit) => {
  const inClone = ['-C', folder, '-c', `core.hooksPath=${devNull}`];
  const lfs = `--config=lfs.storage=${join(gitFolders(source.cwd)?.common ?? '', 'lfs')}`;
  await source.run(['clone', '-q', '--no-checkout', '--origin=origin', lfs, '--', source.cwd, folder]);
  const promisor = await promisorOf(source);
  if (promisor) await source.run([...inClone, 'config', 'remote.origin.promisor', 'true']);
  // The user's branches there are not the remote's.
  await source.run([...inClone, 'fetch', '-q', '--prune', 'origin', '+refs/remotes/origin/*:refs/remotes/origin/*']);
  const address = await source.ask('remote', 'get-url', 'origin');
  if (address) await source.run([...inClone, 'remote', 'set-url', '--', 'origin', address]);
  if (promisor) await source.run([...inClone, 'config', 'remote.origin.partialclonefilter', promisor.filter]);
  await source.run([...inClone, 'checkout', '-q', '--detach', commit]);
  await fill(source, folder, cloneOnHost);
};

/** On a disk that ignores letter case, a link that is checked out can stand where a submodule's folder should. */
const isEmptyFolderOf = (root: string, path: string) =>
  existsSync(join(root, path)) &&
  realpathSync.native(join(root, path)) === join(realpathSync.native(root), path) &&
  readdirSync(join(root, path)).length === 0;

/** By path. A repository that was added to the index by mistake has none. */
async function submoduleNames(git: Git, folder: string): Promise<Map<string, string>> {
  const file = join(folder, '.gitmodules');
  const listed = await git.ask('config', '-z', '--file', file, '--get-regexp', '^submodule\\..*\\.path$');
  const entries = [...(listed ?? '').matchAll(/submodule\.([^\n]*)\.path\n([^\0]*)/g)];
  return new Map(entries.map(([, name = '', path = '']) => [path, name]));
}

async function fill(source: Git, folder: string, clone: CloneAt): Promise<void> {
  if (!existsSync(join(folder, '.gitmodules'))) return;
  const names = await submoduleNames(source, folder);
  const folders = gitFolders(folder);
  for (const entry of (await source.fields(['-C', folder, 'ls-files', '-z', '--stage'])).map(asText)) {
    const [, mode, commit = '', path = ''] = /^(\d+) (\w+) 0\t(.*)/s.exec(entry) ?? [];
    const name = names.get(path);
    if (mode !== SUBMODULE_MODE || !name || !existsSync(join(source.cwd, path, '.git'))) continue;
    const own = source.in(join(source.cwd, path));
    if (!isEmptyFolderOf(folder, path) || !(await own.commit(commit))) continue;
    // A copy that a crash cut short must not pass for a whole one.
    const draft = join(folder, '.paddock-submodule');
    await deleteFolder(draft);
    await clone(own, draft, commit);
    // Or `git submodule update` would pass it over. A linked worktree has the user's settings already.
    if (folders?.own === folders?.common)
      await source.run(['-C', folder, 'config', `submodule.${name}.active`, 'true']);
    await rename(draft, join(folder, path));
  }
}

/** `source` is at the root of the user's checkout. A submodule whose commit the user has not fetched stays empty. */
export async function addSubmodules(source: Git, folder: string, clone = cloneOnHost): Promise<void> {
  if (!existsSync(join(folder, '.gitmodules'))) return;
  await fill(source, folder, clone);
  await source.run(['-C', folder, 'submodule', '--quiet', 'absorbgitdirs']);
}
