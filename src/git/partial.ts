// A repository that was cloned with `--filter` lacks old files, and gets each from its remote when it is needed.

import type { Git } from './git.ts';

export interface Promisor {
  remote: string;
  /** A filter that asks for nothing which such a repository may lack. */
  filter: 'blob:none' | 'tree:0';
}

/** Null for a repository that is whole. */
export async function promisorOf(git: Git): Promise<Promisor | null> {
  const setting = await git.ask('config', '--get-regexp', '^remote\\..*\\.partialclonefilter$');
  const [, remote, filter = ''] = /^remote\.(.*)\.partialclonefilter (.*)/.exec(setting ?? '') ?? [];
  return remote ? { remote, filter: filter.includes('tree') ? 'tree:0' : 'blob:none' } : null;
}

/** Gets what one commit's files need, all at once. `where` is arguments that choose another repository. */
export async function fetchFilesOf(git: Git, remote: string, commit: string, where: string[] = []): Promise<void> {
  const flags = ['-q', '--no-tags', '--no-write-fetch-head', '--recurse-submodules=no', '--filter=blob:none'];
  // Folders come first, and name the files.
  for (const _ of ['folders', 'files']) {
    const objects = await git.text([...where, 'rev-list', '--objects', '--missing=print', '--no-walk', commit, '--']);
    const input = objects.match(/(?<=^\?)\w+$/gm)?.join('\n');
    if (!input) return;
    await git.run([...where, '-c', 'fetch.negotiationAlgorithm=noop', 'fetch', ...flags, '--stdin', remote], { input });
  }
}
