// Lets the checkout of one merge's check serve the next. Between the two it holds only tracked files and what its set-up made,
// and git's folder for it is kept beside it, so the repository has no trace of it.

import { existsSync } from 'node:fs';
import { cp, readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { quote } from 'shlex';
import { checkoutAt } from '../../git/checkout.ts';
import { type Git, partOf } from '../../git/git.ts';
import { deleteFolder } from '../../platform/delete.ts';
import { PLAIN } from './combine.ts';

interface Place {
  path: string;
  common: string;
}

export const gitFolderOf = ({ path, common }: Place): string => join(common, 'worktrees', basename(path));
export const keptGitFolderOf = ({ path }: Place): string => `${path}.git`;
const listFileOf = (place: Place) => join(gitFolderOf(place), 'paddock-setup');
/** An index of the files in that list, by which git can tell whether they have changed. It leaves folders out. */
const indexFileOf = (place: Place) => `${listFileOf(place)}.index`;

const UNTRACKED = ['ls-files', '-z', '--others', '--directory'];

const madeBySetup = async (place: Place) => (await readFile(listFileOf(place), 'utf8')).split('\0').filter(Boolean);

/** A line for `sh` that lists what a set-up has made. One that changes tracked files cannot be kept, and gets no list. */
export function listingLine(place: Place): string {
  const [git, list] = [`git -C ${quote(place.path)}`, quote(listFileOf(place))];
  const steps = [
    `${git} diff --quiet HEAD --`,
    `${git} ${UNTRACKED.join(' ')} >${list}.new`,
    `GIT_INDEX_FILE=${quote(indexFileOf(place))} ${git} update-index --add --info-only -z --stdin <${list}.new`,
    `mv ${list}.new ${list}`,
  ];
  return `{ ${steps.join(' && ')}; } 2>/dev/null`;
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
  const inKept = git.in(path);
  await inKept.run([...partOf(basename(path)), ...PLAIN, 'checkout', '-q', '--force', '--detach', commit]);
  const [made, untracked] = await Promise.all([
    readFile(listFileOf(place)),
    inKept.look(UNTRACKED),
    inKept.with({ GIT_INDEX_FILE: indexFileOf(place) }).look(['update-index', '--refresh']),
  ]);
  if (!made.equals(untracked)) throw new Error('Part of its set-up has gone, or the commit has files in its place.');
}
