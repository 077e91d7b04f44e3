// Finds changes in two checkouts that could not be merged, by merging snapshots of them in memory.

import type { Clash } from '../../protocol/checkout.ts';
import { PaddockError } from '../../protocol/errors.ts';
import { asText, type Git } from '../git.ts';

export interface Side {
  path: string;
  snapshot: string;
  /** As fields: what it has changed since its base. Null for the main checkout, which is the base of the others. */
  files: Set<string> | null;
}

/** The files that would conflict. */
async function conflictsOf(git: Git, one: string, other: string): Promise<string[]> {
  const args = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', one, other];
  const [, ...files] = await git.fields(args, { accept: [1] }).catch((error) => {
    if (/^usage: /m.test(error.message))
      throw new PaddockError('refused', 'Warnings of conflicts need git 2.38 or later.');
    // Histories with nothing in common have no merge to warn of.
    return [];
  });
  return files.filter(Boolean);
}

/** `known` has earlier answers, and is left with those that were used. */
export async function clashesAmong(git: Git, sides: Side[], known: Map<string, string[]>): Promise<Clash[]> {
  const changedBy = new Map<string, number[]>();
  const pairs = new Set<string>();
  for (const [index, { files }] of sides.entries()) {
    if (files?.size && sides[0]?.files === null) pairs.add(`0 ${index}`);
    for (const file of files ?? []) {
      const earlier = changedBy.get(file) ?? [];
      for (const other of earlier) pairs.add(`${other} ${index}`);
      changedBy.set(file, [...earlier, index]);
    }
  }
  const before = new Map(known);
  known.clear();
  const clashes: Clash[] = [];
  for (const pair of pairs) {
    const [one, other] = pair.split(' ').map((index) => sides[Number(index)]) as [Side, Side];
    const key = `${one.snapshot} ${other.snapshot}`;
    const conflicts = before.get(key) ?? (await conflictsOf(git, one.snapshot, other.snapshot));
    known.set(key, conflicts);
    // Where only one has changed a file, the conflict is with commits of the base that the other happens to have.
    const files = conflicts.filter((file) => !one.files || one.files.has(file) === other.files?.has(file));
    if (files.length > 0) clashes.push({ between: [one.path, other.path], files: files.map(asText) });
  }
  return clashes;
}
