import { devNull } from 'node:os';
import type { Git } from '../../git/git.ts';

/**
 * A sandbox's git has none of the user's settings, and on the host or in an image it may have others. If it converted
 * line ends or ran LFS differently from the git that wrote the files, it would see every such file as changed. So the
 * clone turns those off for any git, and its files are written by a git that has no other settings.
 */
export const CLONE_SETTINGS = [
  'core.autocrlf=false',
  'core.eol=lf',
  'filter.lfs.process=',
  'filter.lfs.clean=',
  'filter.lfs.smudge=',
  'filter.lfs.required=false',
];

const NO_SETTINGS = {
  GIT_CONFIG_GLOBAL: devNull,
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_CONFIG_COUNT: '0',
  GIT_CONFIG_PARAMETERS: '',
  GIT_ATTR_NOSYSTEM: '1',
};

interface CloneOptions {
  branch: string;
  /** To check out in place of the branch. */
  commit?: string;
  /** By default `.git` in the clone. */
  gitFolder?: string;
}

/** Copies one branch of the repository that `git` is in. */
export async function makeClone(git: Git, folder: string, { branch, commit, gitFolder }: CloneOptions): Promise<void> {
  const noHooks = ['-c', `core.hooksPath=${devNull}`];
  const flags = ['-q', '--no-local', '--no-tags', '--no-checkout', '--single-branch', '--template=', '--origin=origin'];
  if (gitFolder) flags.push(`--separate-git-dir=${gitFolder}`);
  const settings = CLONE_SETTINGS.map((setting) => `--config=${setting}`);
  // An image's git may be too old for reftable.
  await git
    .with({ GIT_DEFAULT_REF_FORMAT: 'files' })
    .run([...noHooks, 'clone', ...flags, ...settings, `--branch=${branch}`, '--', git.cwd, folder]);
  // No sandbox has had it yet, so the host's git may still work in it.
  const inClone = ['-C', folder, ...noHooks];
  if (commit) await git.run([...inClone, '-c', 'protocol.version=2', 'fetch', '-q', '--no-tags', 'origin', commit]);
  const checkOut = commit ? ['checkout', '-q', '--detach', commit] : ['reset', '-q', '--hard'];
  await git.with(NO_SETTINGS).run([...inClone, '-c', `core.attributesFile=${devNull}`, ...checkOut]);
  for (const section of ['remote.origin', `branch.${branch}`])
    await git.run([...inClone, 'config', '--remove-section', section]);
}
