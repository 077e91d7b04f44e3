// A checkout's copies of its submodules go when it does. So the commits there that its own commits name are copied to the
// user's, or those would name nothing.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { asText, type Git } from './git.ts';
import { SUBMODULE_MODE } from './submodules.ts';

export interface SubmoduleMove {
  /** From the root of the outermost repository. */
  path: string;
  commit: string;
  /** In the user's copy. */
  git: Git;
}

/**
 * Where the commits of `range` move submodules that the user has checked out, the newest first. Each move is followed by
 * those of the submodules inside it, if the user's copy has its commit by then.
 */
export async function* submoduleMoves(source: Git, range: string[], above = ''): AsyncGenerator<SubmoduleMove> {
  if (!existsSync(join(source.cwd, '.gitmodules'))) return;
  const input = await source.look(['rev-list', '--ignore-missing', ...range, '--']);
  const compare = ['diff-tree', '--stdin', '-c', '-r', '-z', '--raw', '--no-commit-id', '--ignore-submodules=none'];
  const fields = await source.fields(compare, { input });
  for (let index = 0; index < fields.length; index += 2) {
    // Modes and then ids, each for every parent and then for the commit itself, and a letter.
    const words = (fields[index] ?? '').split(' ').slice(0, -1);
    const [modes, ids] = [words.slice(0, words.length / 2), words.slice(words.length / 2)];
    const [commit, name] = [ids.pop(), asText(fields[index + 1] ?? '')];
    if (!commit || modes.at(-1) !== SUBMODULE_MODE || !existsSync(join(source.cwd, name, '.git'))) continue;
    const [git, path] = [source.in(join(source.cwd, name)), above + name];
    yield { path, commit, git };
    yield* submoduleMoves(git, [commit, '--not', ...ids], `${path}/`);
  }
}

/** For `git fetch` or `git push`: brings such a commit, under a ref that keeps it. */
export const keeping = (commit: string): string => `${commit}:refs/paddock/kept/${commit}`;

/** Copies those that the commits of `range` name from a linked worktree. `user` is at the root of the user's checkout. */
export async function keepSubmoduleCommits(user: Git, worktree: string, range: string[]): Promise<void> {
  const flags = ['-q', '--no-tags', '--no-recurse-submodules', '--no-write-fetch-head'];
  for await (const { path, commit, git } of submoduleMoves(user, range)) {
    const own = join(worktree, path);
    if (!existsSync(join(own, '.git')) || (await git.commit(commit)) || !(await user.in(own).commit(commit))) continue;
    await git.run([
      '-c',
      'protocol.version=2',
      '-c',
      'protocol.file.allow=always',
      'fetch',
      ...flags,
      '--',
      own,
      keeping(commit),
    ]);
  }
}
