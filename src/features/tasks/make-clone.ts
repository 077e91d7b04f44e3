import { devNull } from 'node:os';
import { join } from 'node:path';
import type { Git } from '../../git/git.ts';
import { fetchFilesOf, promisorOf } from '../../git/partial.ts';
import { addSubmodules } from '../../git/submodules.ts';
import { IN_PARALLEL } from '../../git/worktrees.ts';
import { addLfsFiles } from './clone-lfs.ts';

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
  /** By default the one that is checked out, if any is. */
  branch?: string;
  /** To check out in place of the branch. */
  commit?: string;
  /** By default `.git` in the clone. */
  gitFolder?: string;
}

/** Lets a partial clone be made of a repository, and filled in. */
const PARTLY = '-c uploadpack.allowFilter=true -c uploadpack.allowAnySHA1InWant=true';
const SERVE_PARTLY = `git ${PARTLY} upload-pack`;

/** To pack commits, git reads their folders even if it is to send none. A project that lacks old folders cannot. */
const PACK_COMMITS = 'grep "^[0-9a-f][0-9a-f]*$" | git rev-list --stdin | git pack-objects -q --stdout #';
const SERVE_COMMITS = `git ${PARTLY} -c 'uploadpack.packObjectsHook=${PACK_COMMITS}' upload-pack`;

/** Copies one branch of the repository whose root `project` is at, with its submodules and its files in LFS. */
export async function makeClone(project: Git, folder: string, options: CloneOptions): Promise<void> {
  const { branch, commit, gitFolder } = options;
  const noHooks = ['-c', `core.hooksPath=${devNull}`];
  const flags = ['-q', '--no-local', '--no-tags', '--no-checkout', '--single-branch', '--template=', '--origin=origin'];
  if (branch) flags.push(`--branch=${branch}`);
  if (gitFolder) flags.push(`--separate-git-dir=${gitFolder}`);
  const settings = CLONE_SETTINGS.map((setting) => `--config=${setting}`);
  // A partial project has no whole history to give.
  const promisor = await promisorOf(project);
  const serve = promisor ? [`--upload-pack=${promisor.filter === 'tree:0' ? SERVE_COMMITS : SERVE_PARTLY}`] : [];
  if (promisor) {
    flags.push(`--filter=${promisor.filter}`, ...serve);
    settings.push(`--config=remote.origin.uploadpack=${SERVE_PARTLY}`);
  }
  // An image's git may be too old for reftable.
  const git = project.with({ GIT_DEFAULT_REF_FORMAT: 'files' });
  await git.run([...noHooks, 'clone', ...flags, ...settings, '--', git.cwd, folder]);

  // No sandbox has had it yet, so the host's git may still work in it.
  const inClone = ['-C', folder, ...noHooks];
  const wanted = commit ?? `refs/heads/${branch}`;
  if (commit)
    await git.run([...inClone, '-c', 'protocol.version=2', 'fetch', '-q', '--no-tags', ...serve, 'origin', commit]);
  if (promisor) {
    await fetchFilesOf(project, promisor.remote, wanted);
    await fetchFilesOf(git, 'origin', wanted, inClone);
  }
  await addLfsFiles(project, wanted, gitFolder ?? join(folder, '.git'));
  const checkOut = commit ? ['checkout', '-q', '--detach', commit] : ['reset', '-q', '--hard'];
  await git.with(NO_SETTINGS).run([...inClone, ...IN_PARALLEL, '-c', `core.attributesFile=${devNull}`, ...checkOut]);
  for (const section of ['remote.origin', ...(branch ? [`branch.${branch}`] : [])])
    await git.run([...inClone, 'config', '--remove-section', section]);
  // Or git would take the files that it lacks for damage.
  if (promisor) await git.run([...inClone, 'config', 'remote.origin.promisor', 'true']);
  await addSubmodules(project, folder, (source, draft, commit) => makeClone(source, draft, { commit }));
}
