// Works out the commit that a branch is to become. No ref moves.

import { type Checkout, isConflicted, statusOf } from '../../git/checkout.ts';
import { asText, type Git } from '../../git/git.ts';
import { applyChange, type Merged, mergeCommits } from '../../git/merge-tree.ts';
import type { Method } from '../../protocol/merge.ts';
import { listed } from '../../protocol/text.ts';
import { type Ends, refusal } from './plan.ts';
import type { Source } from './source.ts';

/** The user's hooks and habits belong to their own checkouts. None may record a resolution or move another branch. */
export const PLAIN = [
  'core.hooksPath=/dev/null',
  'rerere.enabled=false',
  'rebase.updateRefs=false',
  'submodule.recurse=false',
].flatMap((setting) => ['-c', setting]);

export type Combined = { commit: string } | { conflicts: string[] };

interface Combination {
  source: Source;
  ends: Ends;
  method: Method;
  message?: string | undefined;
  /** Gives the throwaway checkout, at a commit. Only a rebase needs one. */
  checkOut(commit: string): Promise<Checkout>;
}

async function squashMessage(git: Git, { unmerged }: Ends, title: string): Promise<string> {
  const log = ['log', '-z', '--no-show-signature', '--reverse', '--no-merges', '--format=%B', ...unmerged.range, '--'];
  const [first, ...others] = (await git.text(log)).split('\0').filter(Boolean);
  if (first === undefined) return title;
  if (others.length === 0) return first;
  return `${title}\n\n${[first, ...others].map((text) => `* ${text.split('\n')[0]}`).join('\n')}`;
}

async function commitTree(git: Git, tree: string, parents: string[], message: string): Promise<Combined> {
  const [input, signs] = await Promise.all([
    git.look(['stripspace'], { input: message }),
    git.ask('config', '--type=bool', '--get', 'commit.gpgSign'),
  ]);
  const options = [...(signs === 'true' ? ['-S'] : []), ...parents.flatMap((parent) => ['-p', parent])];
  return { commit: await git.text(['commit-tree', ...options, tree], { input }) };
}

async function rebase(scratch: Checkout, { onto, unmerged }: Ends): Promise<Combined> {
  const flags = ['-q', '--no-autosquash', '--no-autostash', '--no-fork-point', '--reapply-cherry-picks'];
  const upstream = unmerged.from === unmerged.fork ? onto : `${unmerged.from}`;
  try {
    await scratch.git.run([...PLAIN, 'rebase', ...flags, '--onto', onto, upstream]);
    return { commit: await scratch.git.text(['rev-parse', 'HEAD']) };
  } catch (error) {
    const conflicts = (await statusOf(scratch)).filter(isConflicted);
    if (conflicts.length === 0) throw error;
    return { conflicts: conflicts.map(({ path }) => asText(path)) };
  }
}

/** A rebase leaves merge commits out, and with them whatever was changed in those. */
async function assertSameFiles(git: Git, { unmerged }: Ends, rebased: string, merged: Merged): Promise<void> {
  if (!(await git.text(['rev-list', '--merges', '--max-count=1', ...unmerged.range]))) return;
  const differing = await git.fields(['diff-tree', '-r', '-z', '--name-only', rebased, merged.tree]);
  if (differing.length > 0)
    throw refusal(
      `It has merge commits, and a rebase would not give the same ${listed(differing.map(asText))}. Merge or squash it.`,
    );
}

export async function combine(git: Git, { source, ends, method, message, checkOut }: Combination): Promise<Combined> {
  const { head, into, onto, unmerged } = ends;
  const { fork, from, count } = unmerged;
  if (count === 0) return { commit: onto };
  if (method === 'merge' && onto === fork) return { commit: head };
  // What was merged earlier as a copy must not be merged again, or it would conflict with what has changed it since.
  const merging = from && from !== fork ? applyChange(git, onto, { from, to: head }) : mergeCommits(git, onto, head);
  const merged = await merging;
  if (method === 'rebase') {
    const rebased = await rebase(await checkOut(head), ends);
    if ('commit' in rebased) await assertSameFiles(git, ends, rebased.commit, merged);
    return rebased;
  }
  const { tree, clean, conflicts } = merged;
  if (!clean) return { conflicts: conflicts.map(asText) };
  if (method === 'merge') return commitTree(git, tree, [onto, head], message ?? `Merge ${source.name} into ${into}`);
  if (tree === (await git.text(['rev-parse', `${onto}^{tree}`]))) return { commit: onto };
  return commitTree(git, tree, [onto], message ?? (await squashMessage(git, ends, source.title)));
}
