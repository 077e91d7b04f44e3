// Finds changes in two checkouts that could not be merged, by merging snapshots of them in memory.

import { asText, type Git } from '../../git/git.ts';
import { MERGE_TREE, mergeCommits } from '../../git/merge-tree.ts';
import { mapFewAtOnce } from '../../platform/concurrency.ts';
import type { Clash } from '../../protocol/checkout.ts';
import { hasCode } from '../../protocol/errors.ts';

export interface Side {
  path: string;
  snapshot: string;
  /** As fields: what it has changed since its base. Null for the main checkout, which is the base of the others. */
  files: Set<string> | null;
  /** Those that share one are alternatives, of which only one is to be merged. */
  batch: string | null;
}

/** More in one run of git could outlast its time limit, in a large repository. */
const MERGES_AT_ONCE = 40;

/** The files that would conflict. A merge is two commits, with a space between. */
async function conflictsOf(git: Git, merge: string): Promise<string[]> {
  const [one, other] = merge.split(' ') as [string, string];
  try {
    return (await mergeCommits(git, one, other)).conflicts;
  } catch (error) {
    // Histories with nothing in common have no merge to warn of.
    if (hasCode(error, 'incompatible')) throw error;
    return [];
  }
}

/** The same for many. One pair with nothing in common fails them all, as does git 2.38, and then each is tried alone. */
async function conflictsOfEach(git: Git, merges: string[]): Promise<string[][]> {
  try {
    const output = await git.look([...MERGE_TREE, '--stdin'], { input: `${merges.join('\n')}\n` });
    // Each answer is whether it is clean, a tree, the files, and an empty field.
    return output
      .toString('latin1')
      .split('\0\0')
      .map((answer) => answer.split('\0').slice(2));
  } catch {
    return mapFewAtOnce(merges, (merge) => conflictsOf(git, merge));
  }
}

/** `known` has earlier answers, and is left with those that were used. */
export async function clashesAmong(git: Git, sides: Side[], known: Map<string, string[]>): Promise<Clash[]> {
  const changedBy = new Map<string, number[]>();
  const pairs = new Set<string>();
  for (const [index, { files, batch }] of sides.entries()) {
    if (files?.size && sides[0]?.files === null) pairs.add(`0 ${index}`);
    for (const file of files ?? []) {
      const earlier = changedBy.get(file) ?? [];
      for (const other of earlier) if (batch === null || sides[other]?.batch !== batch) pairs.add(`${other} ${index}`);
      changedBy.set(file, [...earlier, index]);
    }
  }
  const candidates = [...pairs].map((pair) => {
    const [one, other] = pair.split(' ').map((index) => sides[Number(index)]) as [Side, Side];
    return { one, other, merge: `${one.snapshot} ${other.snapshot}` };
  });
  const wanted = new Set(candidates.map(({ merge }) => merge));
  for (const merge of known.keys()) if (!wanted.has(merge)) known.delete(merge);
  for (const unknown = [...wanted].filter((merge) => !known.has(merge)); unknown.length > 0; ) {
    const merges = unknown.splice(0, MERGES_AT_ONCE);
    const answers = await conflictsOfEach(git, merges);
    for (const [index, merge] of merges.entries()) known.set(merge, answers[index] ?? []);
  }
  const clashes: Clash[] = [];
  for (const { one, other, merge } of candidates) {
    const conflicts = known.get(merge) ?? [];
    // Where only one has changed a file, the conflict is with commits of the base that the other happens to have.
    const files = conflicts.filter((file) => !one.files || one.files.has(file) === other.files?.has(file));
    if (files.length > 0) clashes.push({ between: [one.path, other.path], files: files.map(asText) });
  }
  return clashes;
}
