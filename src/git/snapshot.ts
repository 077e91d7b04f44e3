// A snapshot is a commit of a checkout's files as they are now. Its objects go to a folder of Paddock's own, so taking
// one leaves nothing in the repository.

import { lstat, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { mapFewAtOnce } from '../platform/concurrency.ts';
import { LIMITS } from '../protocol/limits.ts';
import { STATS_AT_ONCE } from './changes.ts';
import { type Checkout, type Status, withIndexCopy } from './checkout.ts';
import { asText, type Git, joined } from './git.ts';

/** From this many files, git is told that all are large, so that it writes one pack and not an object's file for each. */
const PACKED_FROM = 100;
const PACKING = ['core.bigFileThreshold=1', 'pack.compression=1', 'core.fsync=none'];

/** The same files always make the same commit. */
export const NOBODY = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'Paddock'],
    [`GIT_${role}_EMAIL`, 'paddock@localhost'],
    [`GIT_${role}_DATE`, '2000-01-01T00:00:00Z'],
  ]),
);

/** The checkout, with a git that writes objects to `folder` and reads them from there too. */
export async function withOwnObjects(checkout: Checkout, folder: string): Promise<Checkout> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const alternates = JSON.stringify(join(checkout.common, 'objects'));
  return {
    ...checkout,
    git: checkout.git.with({ GIT_OBJECT_DIRECTORY: folder, GIT_ALTERNATE_OBJECT_DIRECTORIES: alternates }),
  };
}

export const commitOf = (git: Git, tree: string, parents: string[]): Promise<string> =>
  git
    .with(NOBODY)
    .text(['commit-tree', '--no-gpg-sign', '-m', 'Kept by Paddock', ...parents.flatMap((id) => ['-p', id]), tree]);

/** `checkout` is from `withOwnObjects`. Very large files, and repositories inside it, are left as the index has them. */
export async function snapshot(checkout: Checkout, head: string | null, statuses: Status[]): Promise<string> {
  if (head && statuses.length === 0) return head;
  const sizes = await mapFewAtOnce(
    statuses,
    ({ path }) => lstat(join(checkout.path, asText(path))).catch(() => null),
    STATS_AT_ONCE,
  );
  const paths = statuses.filter(
    ({ path }, index) => !path.endsWith('/') && (sizes[index]?.size ?? 0) <= LIMITS.diffBytes,
  );
  return withIndexCopy(checkout, async (git) => {
    const settings = ['core.looseCompression=1', ...(paths.length >= PACKED_FROM ? PACKING : [])];
    const update = ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'];
    await git.look([...settings.flatMap((setting) => ['-c', setting]), ...update], {
      input: joined(paths.map(({ path }) => path)),
    });
    return commitOf(git, await git.text(['write-tree']), head ? [head] : []);
  });
}
