import { messageOf, PaddockError } from '../protocol/errors.ts';
import type { Git } from './git.ts';

/** A fetch that nobody watches must not wait for good, on a dead link or for a passphrase. */
const FETCH_MS = 5 * 60_000;

export const remotesOf = async (git: Git): Promise<string[]> =>
  (await git.text(['remote'])).split('\n').filter(Boolean);

/** Where `git push` would send a branch. */
export async function pushRemoteOf(git: Git, branch: string): Promise<string> {
  const remotes = await remotesOf(git);
  const chosen = await Promise.all(
    [`branch.${branch}.pushRemote`, 'remote.pushDefault', `branch.${branch}.remote`].map((key) =>
      git.ask('config', '--get', key),
    ),
  );
  const remote = [...chosen, 'origin', remotes.length === 1 && remotes[0]].find(
    (name) => name && remotes.includes(name),
  );
  if (remote) return remote;
  const why =
    remotes.length === 0
      ? 'has no remote. Add one with `git remote add`'
      : 'has several remotes. Choose one with `git config remote.pushDefault`';
  throw new PaddockError('refused', `This repository ${why}.`);
}

/** To the branch of the same name. If that is still at the commit `lease`, it may be replaced by a rewritten one. */
export async function pushBranch(git: Git, remote: string, branch: string, lease?: string): Promise<void> {
  const ref = `refs/heads/${branch}`;
  const upstream = (await git.ask('config', '--get', `branch.${branch}.remote`)) ? [] : ['--set-upstream'];
  const push = (...flags: string[]) => git.run(['push', ...upstream, ...flags, '--', remote, `${ref}:${ref}`]);
  const isRejection = (error: unknown) => /^ ! \[rejected\]/m.test(messageOf(error));
  try {
    await push();
  } catch (error) {
    if (!lease || !isRejection(error)) throw error;
    await push(`--force-with-lease=${ref}:${lease}`).catch((again) => {
      if (!isRejection(again)) throw again;
      throw new PaddockError(
        'refused',
        `${branch} on ${remote} has commits that Paddock did not push, so it was left as it is. Pull them into the branch here first.`,
      );
    });
  }
}

/** Fetches one ref from a remote or an address. Only a remote's tracking branch moves. */
export async function fetchRef(git: Git, source: string, ref: string): Promise<void> {
  const only = ['--no-tags', '--no-recurse-submodules', '--no-write-fetch-head', '--no-auto-gc'];
  await git.run(['fetch', '-q', ...only, '--', source, ref], { timeoutMs: FETCH_MS });
}
