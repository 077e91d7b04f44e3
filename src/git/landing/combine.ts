// Works out the commit that a branch is to become. No ref moves.

import type { Method } from '../../protocol/landing.ts';
import { type Checkout, isConflicted, statusOf } from '../checkout.ts';
import { asText, type Git } from '../git.ts';
import { applyChange, mergeCommits } from '../merge-tree.ts';
import type { Ends } from './plan.ts';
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
  const flags = ['-q', '--no-autosquash', '--no-autostash', '--no-fork-point'];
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

export async function combine(git: Git, { source, ends, method, message, checkOut }: Combination): Promise<Combined> {
  const { head, into, onto, unmerged } = ends;
  const { fork, from, count } = unmerged;
  if (count === 0) return { commit: onto };
  if (method === 'rebase') return rebase(await checkOut(head), ends);
  if (method === 'merge' && onto === fork) return { commit: head };
  // What landed earlier as a copy must not be merged again, or it would conflict with what has changed it since.
  const merging = from && from !== fork ? applyChange(git, onto, { from, to: head }) : mergeCommits(git, onto, head);
  const { tree, clean, conflicts } = await merging;
  if (!clean) return { conflicts: conflicts.map(asText) };
  if (method === 'merge') return commitTree(git, tree, [onto, head], message ?? `Merge ${source.name} into ${into}`);
  if (tree === (await git.text(['rev-parse', `${onto}^{tree}`]))) return { commit: onto };
  return commitTree(git, tree, [onto], message ?? (await squashMessage(git, ends, source.title)));
}
