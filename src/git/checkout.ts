// What git can say of one checkout.

import { existsSync, readFileSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { isTaskFile, TASK_FILES_REFUSAL } from '../platform/paths.ts';
import type { Environment } from '../platform/programs.ts';
import { checkoutRoot, gitFolders, realFolder } from '../platform/project.ts';
import { withTemporaryFolder } from '../platform/temporary.ts';
import type { Operation } from '../protocol/checkout.ts';
import { PaddockError } from '../protocol/errors.ts';
import { Git } from './git.ts';

export interface Checkout {
  path: string;
  git: Git;
  /** Git's folder for this checkout, and the one that all checkouts of the repository share. */
  own: string;
  common: string;
}

export interface Status {
  /** As a field. */
  path: string;
  /** Git's two letters: the index against HEAD, and the file against the index. `??` is untracked, and `!!` ignored. */
  code: string;
}

const OPERATIONS: [file: string, Operation][] = [
  ['rebase-merge', 'rebase'],
  ['rebase-apply', 'rebase'],
  ['MERGE_HEAD', 'merge'],
  ['CHERRY_PICK_HEAD', 'cherry-pick'],
  ['REVERT_HEAD', 'revert'],
  ['BISECT_LOG', 'bisect'],
];

/** For work on commits alone. `main` is the first worktree that git lists, which may be a bare repository. */
export function repositoryAt(main: string, env?: Environment): Checkout {
  return { path: main, git: Git.at(main, env), ...(gitFolders(main) ?? { own: main, common: main }) };
}

/** The checkout that holds a directory. */
export function checkoutAt(directory: string, env?: Environment): Checkout {
  if (isTaskFile(realFolder(directory))) throw new PaddockError('refused', TASK_FILES_REFUSAL);
  const path = checkoutRoot(realFolder(directory));
  if (!path) throw new PaddockError('invalid', `${directory} is not in a git repository.`);
  const folders = gitFolders(path);
  if (!folders)
    throw new PaddockError(
      'refused',
      `${path} has lost its link to its repository. \`git worktree repair\` may mend that.`,
    );
  return { path, git: Git.at(path, env), ...folders };
}

export async function operationIn({ git, own }: Pick<Checkout, 'git' | 'own'>): Promise<Operation | null> {
  const byFile = OPERATIONS.find(([file]) => existsSync(join(own, file)))?.[1];
  if (byFile || !existsSync(join(own, 'reftable'))) return byFile ?? null;
  // There a cherry-pick and a revert are refs with no file.
  const refs = OPERATIONS.filter(([name]) => name.endsWith('_HEAD'));
  const commits = await git.with({ GIT_DIR: own }).commits(refs.map(([name]) => name));
  return refs.find((_, index) => commits[index])?.[1] ?? null;
}

/** The branch that a rebase or a bisect has detached HEAD from. */
export function branchSetAside({ own }: Pick<Checkout, 'own'>): string | null {
  const file = ['rebase-merge/head-name', 'rebase-apply/head-name', 'BISECT_START']
    .map((name) => join(own, name))
    .find(existsSync);
  const name =
    file &&
    readFileSync(file, 'utf8')
      .trim()
      .replace(/^refs\/heads\//, '');
  return name && !/^(detached HEAD|[0-9a-f]{40,})$/.test(name) ? name : null;
}

export const branchOf = async ({ git }: Checkout): Promise<string | null> =>
  (await git.ask('symbolic-ref', '-q', 'HEAD'))?.replace(/^refs\/heads\//, '') ?? null;

/** Each field of its output is for `statusIn`. */
export const STATUS = [
  'status',
  '--porcelain',
  '-z',
  '--no-renames',
  '--untracked-files=all',
  '--ignore-submodules=none',
];

export const statusIn = (field: string): Status => ({ code: field.slice(0, 2), path: field.slice(3) });

export async function statusOf({ git }: Checkout, ...flags: string[]): Promise<Status[]> {
  return (await git.fields([...STATUS, ...flags])).map(statusIn);
}

export const isConflicted = ({ code }: Status): boolean => /U|AA|DD/.test(code);

export const emptyObject = (git: Git, type: 'blob' | 'tree'): Promise<string> =>
  git.text(['hash-object', '-t', type, '--stdin']);

/** Gives a git whose index is a copy of the checkout's, which it may change. */
export function withIndexCopy<T>({ git, own }: Checkout, use: (git: Git) => Promise<T>): Promise<T> {
  return withTemporaryFolder(async (folder) => {
    const [index, copy] = [join(own, 'index'), join(folder, 'index')];
    // By its date git knows which files may have changed too soon after it to tell.
    if (existsSync(index)) await cp(index, copy, { preserveTimestamps: true });
    return use(git.with({ GIT_INDEX_FILE: copy }));
  });
}

/** The branch of the checkout that holds a directory, without running git. A repository that uses reftable gives none. */
export function branchAt(directory: string): string | null {
  const root = checkoutRoot(directory);
  const folders = root && gitFolders(root);
  if (!folders || !existsSync(join(folders.own, 'HEAD'))) return null;
  const [, branch] = /^ref: refs\/heads\/([^.].*)/.exec(readFileSync(join(folders.own, 'HEAD'), 'utf8')) ?? [];
  return branch ?? branchSetAside(folders);
}
