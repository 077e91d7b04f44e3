// A new checkout gets the submodules that the user has checked out, from the user's own copies. So it needs no network.

import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { deleteFolder } from '../platform/delete.ts';
import { asText, type Git } from './git.ts';

const SUBMODULE_MODE = '160000';

/** Makes `folder` a copy of the repository that `source` is in, at that commit. */
export type CloneAt = (source: Git, folder: string, commit: string) => Promise<void>;

/** Its objects are hard links, and it fetches from and pushes to where the user's copy does. */
const cloneOnHost: CloneAt = async (source, folder, commit) => {
  const inClone = ['-C', folder, '-c', `core.hooksPath=${devNull}`];
  await source.run(['clone', '-q', '--no-checkout', '--origin=origin', '--', source.cwd, folder]);
  // The user's branches there are not the remote's.
  await source.run([...inClone, 'fetch', '-q', '--prune', 'origin', '+refs/remotes/origin/*:refs/remotes/origin/*']);
  const address = await source.ask('remote', 'get-url', 'origin');
  if (address) await source.run([...inClone, 'remote', 'set-url', '--', 'origin', address]);
  await source.run([...inClone, 'checkout', '-q', '--detach', commit]);
  await fill(source, folder, cloneOnHost);
};

/** On a disk that ignores letter case, a link that is checked out can stand where a submodule's folder should. */
const isEmptyFolderOf = (root: string, path: string) =>
  existsSync(join(root, path)) &&
  realpathSync.native(join(root, path)) === join(realpathSync.native(root), path) &&
  readdirSync(join(root, path)).length === 0;

async function fill(source: Git, folder: string, clone: CloneAt): Promise<void> {
  if (!existsSync(join(folder, '.gitmodules'))) return;
  for (const entry of (await source.fields(['-C', folder, 'ls-files', '-z', '--stage'])).map(asText)) {
    const [, mode, commit = '', path = ''] = /^(\d+) (\w+) 0\t(.*)/s.exec(entry) ?? [];
    if (mode !== SUBMODULE_MODE || !existsSync(join(source.cwd, path, '.git'))) continue;
    const own = source.in(join(source.cwd, path));
    if (!isEmptyFolderOf(folder, path) || !(await own.commit(commit))) continue;
    // A copy that a crash cut short must not pass for a whole one.
    const draft = join(folder, '.paddock-submodule');
    await deleteFolder(draft);
    await clone(own, draft, commit);
    await rename(draft, join(folder, path));
  }
}

/** `source` is at the root of the user's checkout. A submodule whose commit the user has not fetched stays empty. */
export async function addSubmodules(source: Git, folder: string, clone = cloneOnHost): Promise<void> {
  if (!existsSync(join(folder, '.gitmodules'))) return;
  await fill(source, folder, clone);
  await source.run(['-C', folder, 'submodule', '--quiet', 'absorbgitdirs']);
}

/** The commits that `to` has moved submodules to, and that the user's copies of those lack. */
export async function missingSubmoduleCommits(source: Git, from: string, to: string) {
  if (!existsSync(join(source.cwd, '.gitmodules'))) return [];
  const fields = await source.fields(['diff-tree', '-r', '-z', '--ignore-submodules=none', from, to]);
  const missing: { path: string; commit: string; git: Git }[] = [];
  for (let index = 0; index < fields.length; index += 2) {
    const [, mode, , commit = ''] = (fields[index] ?? '').split(' ');
    const path = asText(fields[index + 1] ?? '');
    if (mode !== SUBMODULE_MODE || !existsSync(join(source.cwd, path, '.git'))) continue;
    const git = source.in(join(source.cwd, path));
    if (!(await git.commit(commit))) missing.push({ path, commit, git });
  }
  return missing;
}

/** For `git fetch`: brings such a commit, under a ref that keeps it. */
export const keeping = (commit: string): string => `${commit}:refs/paddock/kept/${commit}`;

/** Copies those from a linked worktree, whose own copies of its submodules go when it is removed. */
export async function keepSubmoduleCommits(main: Git, worktree: string, from: string, to: string): Promise<void> {
  for (const { path, commit, git } of await missingSubmoduleCommits(main, from, to)) {
    const own = join(worktree, path);
    if (!existsSync(join(own, '.git')) || !(await main.in(own).commit(commit))) continue;
    await git.run([
      '-c',
      'protocol.version=2',
      'fetch',
      '-q',
      '--no-tags',
      '--no-recurse-submodules',
      '--no-write-fetch-head',
      '--',
      own,
      keeping(commit),
    ]);
  }
}
