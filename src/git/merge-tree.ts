// Merges that need no checkout.

import { PaddockError } from '../protocol/errors.ts';
import type { Git } from './git.ts';
import { commitOf } from './snapshot.ts';

export const MERGE_TREE = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z'];

export interface Merged {
  tree: string;
  /** As fields. */
  conflicts: string[];
  /** Some conflicts, such as that over a renamed folder, name no file. */
  clean: boolean;
}

export async function mergeCommits(git: Git, ours: string, theirs: string): Promise<Merged> {
  const { code, output } = await git.outcome([...MERGE_TREE, ours, theirs], { accept: [1] }).catch((error) => {
    if (!/^usage: /m.test(error.message)) throw error;
    throw new PaddockError('incompatible', 'Merging, and warnings of conflicts, need git 2.38 or later.');
  });
  const [tree, ...conflicts] = output.toString('latin1').split('\0').filter(Boolean);
  if (!tree) throw new PaddockError('refused', `Git could not merge ${theirs} into ${ours}.`);
  return { tree, conflicts, clean: code === 0 };
}

/** Applies to `target` what changed from one commit to another, whatever history they have. */
export async function applyChange(git: Git, target: string, change: { from: string; to: string }): Promise<Merged> {
  // `merge-tree` takes a merge base only from git 2.40.
  const childWith = (files: string) => commitOf(git, `${files}^{tree}`, [change.from]);
  const [ours, theirs] = await Promise.all([childWith(target), childWith(change.to)]);
  return mergeCommits(git, ours, theirs);
}
