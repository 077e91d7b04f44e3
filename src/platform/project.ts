import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { PaddockError } from '../protocol/errors.ts';
import { isTaskFile } from './paths.ts';

export const PROJECT_CONFIG = 'paddock.toml';

/** Without links, and in the letter case that the disk has, so that one folder has one name. */
export function realFolder(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isDirectory()) return realpathSync.native(path);
  throw new PaddockError('invalid', stats ? `${path} is not a directory.` : `The directory ${path} does not exist.`);
}

/** The nearest folder with a `paddock.toml` inside the git repository, else the repository's root, else `path`. */
export function projectRoot(path: string): string {
  const start = realFolder(path);
  let configured: string | undefined;
  for (let folder = start; ; folder = dirname(folder)) {
    if (existsSync(join(folder, PROJECT_CONFIG))) configured ??= folder;
    if (existsSync(join(folder, '.git'))) return configured ?? folder;
    if (folder === dirname(folder)) return start;
  }
}

const pathIn = (file: string, from: string) =>
  resolve(from, readFileSync(file, 'utf8').replace(/^gitdir: |\r?\n$/g, ''));

/** For the root of a checkout: git's folder for it, and the one that its repository's checkouts share. */
export function gitFolders(root: string): { own: string; common: string } | null {
  try {
    const link = join(root, '.git');
    const own = realpathSync.native(statSync(link).isFile() ? pathIn(link, root) : link);
    return {
      own,
      common: existsSync(join(own, 'commondir')) ? realpathSync.native(pathIn(join(own, 'commondir'), own)) : own,
    };
  } catch {
    return null;
  }
}

/** The root of the checkout that holds a directory. A task's clone is none. */
export function checkoutRoot(directory: string): string | null {
  if (existsSync(join(directory, '.git'))) return isTaskFile(directory) ? null : directory;
  return directory === dirname(directory) ? null : checkoutRoot(dirname(directory));
}

export const hasLinkedWorktrees = (common: string): boolean =>
  existsSync(join(common, 'worktrees')) && readdirSync(join(common, 'worktrees')).length > 0;

/** For a directory in a linked worktree, the same one in the main checkout. */
export function inMainCheckout(directory: string): string | null {
  const root = checkoutRoot(directory);
  const folders = root && gitFolders(root);
  if (!folders || folders.own === folders.common || basename(folders.common) !== '.git') return null;
  // Anyone can write a `.git` file, so the repository must name it too.
  const back = join(folders.own, 'gitdir');
  if (
    dirname(folders.own) !== join(folders.common, 'worktrees') ||
    !existsSync(back) ||
    pathIn(back, folders.own) !== join(root, '.git')
  )
    return null;
  return join(dirname(folders.common), relative(root, directory));
}
