// What a merge would put where. Nothing here changes anything.

import { type Base, resolveBase, withoutRemote } from '../../git/base.ts';
import type { Checkout } from '../../git/checkout.ts';
import type { Git } from '../../git/git.ts';
import { commitsIn, type Unmerged, unmergedOf } from '../../git/unmerged.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { MergePlan } from '../../protocol/merge.ts';
import { listed } from '../../protocol/text.ts';
import type { CheckoutRecords } from '../checkouts/records.ts';
import type { Source } from './source.ts';

const LISTED_COMMITS = 100;

export interface Ends {
  head: string;
  into: string;
  /** The commit that `into` is at. */
  target: string;
  /** What the result goes on top of: that, or a later commit of its remote branch that the work builds on. */
  onto: string;
  unmerged: Unmerged;
  notice: string | null;
}

export const refusal = (message: string) => new PaddockError('refused', `${message} Nothing was changed.`);

export async function subjectsIn(git: Git, range: string[]): Promise<string> {
  const commits = await commitsIn(git, range, LISTED_COMMITS);
  return listed(commits.map(({ id, subject }) => `${id.slice(0, 7)} "${subject}"`));
}

export async function notAsShown(
  git: Git,
  name: string,
  shown: string,
  head: string,
  undone = 'merged',
): Promise<PaddockError> {
  const added = (await git.commit(shown)) && (await subjectsIn(git, [head, `^${shown}`]));
  const change = added ? `It has gained ${added}.` : `It is now at ${head.slice(0, 7)}.`;
  return new PaddockError(
    'stale',
    `${name} has changed since ${shown.slice(0, 7)}, which you were shown. ${change} Nothing was ${undone}. Review that, and try again.`,
  );
}

/** The refusal names what is new, so that has then been shown. */
export async function assertHead(
  records: CheckoutRecords,
  git: Git,
  source: Source,
  expected: string | undefined,
): Promise<string> {
  const head = await source.head();
  const isExpected = expected === undefined || head.startsWith(expected);
  if (!isExpected || records.get(source.key).shown) records.update(source.key, { shown: head });
  if (isExpected) return head;
  throw await notAsShown(git, source.name, expected, head);
}

/** The local branch that a name stands for: itself, or for `origin/main` the one that follows that. */
async function localBranch(git: Git, name: string): Promise<Base> {
  const base = await resolveBase(git, name);
  if (!base) throw refusal(`There is no branch "${name}". Name another to merge it into.`);
  if (base.kind === 'local') return base;
  if (base.twin) return localBranch(git, base.twin.name);
  throw refusal(
    base.kind === 'remote'
      ? `No local branch follows ${name}. Make one, as with \`git branch ${withoutRemote(name)} ${name}\`, or name another to merge it into.`
      : `${name} is a tag or a commit, and work is merged only into a branch. Name one.`,
  );
}

/** The name of the branch that a merge would move. */
export async function targetOf(git: Git, source: Source, named: string | undefined): Promise<string> {
  return (await localBranch(git, named ?? (await source.base()))).name;
}

/** `after` is a commit that the branch is about to move to. */
export async function endsOf(
  checkout: Checkout,
  source: Source,
  named: string | undefined,
  after?: string,
): Promise<Ends> {
  const { git } = checkout;
  const head = await source.head();
  const branch = await localBranch(git, named ?? (await source.base()));
  const base = { ...branch, commit: after ?? branch.commit };
  const { name: into, commit: target, twin } = base;
  if (into === source.branch) throw refusal('Name another branch to merge it into.');
  const unmerged = await unmergedOf(checkout, base, head);
  const { fork } = unmerged;
  if (!fork) throw refusal(`${source.name} and ${into} have no commit in common.`);
  if (!twin || (await git.isAncestor(fork, target)))
    return { head, into, target, onto: target, unmerged, notice: null };
  if (!(await git.isAncestor(target, fork)))
    throw refusal(
      `${source.name} builds on commits of ${twin.name} that ${into} lacks, and ${into} has commits of its own. Pull first.`,
    );
  const notice = `${into} also gained the commits of ${twin.name} that ${source.name} builds on.`;
  return { head, into, target, onto: fork, unmerged, notice };
}

export async function planOf(checkout: Checkout, source: Source, named: string | undefined): Promise<MergePlan> {
  const { into, head, unmerged } = await endsOf(checkout, source, named);
  return { into, head, count: unmerged.count, commits: await commitsIn(checkout.git, unmerged.range, LISTED_COMMITS) };
}
