// Lets the checkout of one merge's check serve the next. Between the two it holds only tracked files and what its set-up made,
// and git's folder for it is kept beside it, so the repository has no trace of it.

import { existsSync } from 'node:fs';
import { cp, readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { quote } from 'shlex';
import { checkoutAt } from '../../git/checkout.ts';
import { type Git, partOf } from '../../git/git.ts';
import { deleteFolder } from '../../platform/delete.ts';
import { isThere } from '../../platform/paths.ts';
import { PLAIN } from './combine.ts';

interface Place {
  path: string;
  common: string;
}

export const gitFolderOf = ({ path, common }: Place): string => join(common, 'worktrees', basename(path));
export const keptGitFolderOf = ({ path }: Place): string => `${path}.git`;
const listFileOf = (place: Place) => join(gitFolderOf(place), 'paddock-setup');

const madeBySetup = async (place: Place) => (await readFile(listFileOf(place), 'utf8')).split('\0').filter(Boolean);

/** A line for `sh` that lists what a set-up has made. One that changes tracked files cannot be kept, and gets no list. */
export function listingLine(place: Place): string {
  const [git, list] = [`git -C ${quote(place.path)}`, quote(listFileOf(place))];
  return `{ ${git} diff --quiet && ${git} ls-files -z --others --directory >${list}.new && mv ${list}.new ${list}; } 2>/dev/null`;
}

/** Deletes what the check has added. It throws if the checkout cannot be kept. */
export async function setAside(place: Place): Promise<void> {
  const { path } = place;
  if (existsSync(join(path, '.gitmodules'))) throw new Error('Its submodules would not follow the next commit.');
  const spared = (await madeBySetup(place)).map((file) => `--exclude=/${file.replace(/[\\*?[ ]/g, '\\$&')}`);
  await checkoutAt(path).git.run([...partOf(basename(path)), 'clean', '-q', '-ffdx', ...spared]);
  await cp(gitFolderOf(place), keptGitFolderOf(place), { recursive: true, preserveTimestamps: true });
  await deleteFolder(gitFolderOf(place));
}

/** Brings one that was set aside to a commit. It throws if that is no longer set up. */
export async function takeUp(git: Git, place: Place, commit: string): Promise<void> {
  const { path } = place;
  await cp(keptGitFolderOf(place), gitFolderOf(place), { recursive: true, preserveTimestamps: true });
  await deleteFolder(keptGitFolderOf(place));
  await git.in(path).run([...partOf(basename(path)), ...PLAIN, 'checkout', '-q', '--force', '--detach', commit]);
  const gone = (await madeBySetup(place)).find((file) => !isThere(join(path, file)));
  if (gone) throw new Error(`${gone} has gone.`);
}
