// How checkouts stand. Each answer costs a run of git, so git is asked about many at once.

import { type Base, baseOf, branchIn, resolveBase } from '../../git/base.ts';
import { digestOf } from '../../git/changes.ts';
import { type Checkout, checkoutAt, operationIn, type Status } from '../../git/checkout.ts';
import { stampOf, statusesOf } from '../../git/statuses.ts';
import { behindBy, prepareUnmerged, unmergedOf } from '../../git/unmerged.ts';
import type { Worktree } from '../../git/worktrees.ts';
import { mapFewAtOnce } from '../../platform/concurrency.ts';
import type { CheckoutInfo } from '../../protocol/checkout.ts';
import { messageOf } from '../../protocol/errors.ts';
import type { CheckoutRecords } from './records.ts';
import type { Located } from './repositories.ts';

export interface Survey {
  info: CheckoutInfo;
  /** Its uncommitted changes. */
  statuses: Status[];
  /** The commit that its own changes are measured from. Null if it has no commit, or cannot be read. */
  fork: string | null;
}

/** A survey that is under way. */
interface Draft extends Survey {
  checkout: Checkout;
  base: Base | null;
}

function fail(survey: Survey, error: unknown): void {
  Object.assign(survey, { statuses: [], fork: null });
  survey.info.error = messageOf(error);
}

async function addFiles(drafts: Draft[]): Promise<void> {
  const answers = await statusesOf(drafts.map(({ checkout }) => checkout));
  await mapFewAtOnce([...drafts.entries()], async ([index, draft]) => {
    const { info, checkout } = draft;
    const statuses = answers[index] ?? [];
    if (statuses instanceof Error) return fail(draft, statuses);
    const stamps = await Promise.all(statuses.map((status) => stampOf(checkout, status)));
    draft.statuses = statuses;
    info.uncommitted = statuses.length;
    info.stamp = digestOf(JSON.stringify([info.head, statuses, stamps]));
  });
}

async function addCommits(repository: Checkout, drafts: Draft[]): Promise<void> {
  const byBase = new Map<string, { base: Base; heads: string[] }>();
  for (const { base, info } of drafts) {
    if (!base || !info.head) continue;
    const key = JSON.stringify(base);
    if (!byBase.get(key)?.heads.push(info.head)) byBase.set(key, { base, heads: [info.head] });
  }
  await mapFewAtOnce([...byBase.values()], ({ base, heads }) => prepareUnmerged(repository, base, heads));
  await mapFewAtOnce(drafts, async (draft) => {
    const { info, checkout, base } = draft;
    const { head } = info;
    if (!base || !head || base.commit === head) return;
    try {
      const { count, from } = await unmergedOf(checkout, base, head);
      info.ahead = count;
      info.behind = await behindBy(checkout, base, head);
      if (!info.error) draft.fork = from ?? head;
    } catch (error) {
      fail(draft, error);
    }
  });
}

/** Of some of a repository's checkouts, in their order. */
export async function survey(
  { checkout: repository, main }: Located,
  records: CheckoutRecords,
  worktrees: Worktree[],
): Promise<Survey[]> {
  const bases = new Map<string, Promise<Base | null>>();
  const resolve = (name: string) => {
    const base = bases.get(name) ?? resolveBase(repository.git, name);
    bases.set(name, base);
    return base;
  };
  const surveys = await mapFewAtOnce(worktrees, async (worktree): Promise<Survey | Draft> => {
    const { path, head } = worktree;
    const record = records.get(path);
    const info: CheckoutInfo = {
      path,
      branch: branchIn(worktree),
      main: path === main.path,
      base: null,
      head,
      ahead: 0,
      behind: 0,
      uncommitted: 0,
      stamp: '',
      operation: null,
      error: null,
      batch: record.batch ?? null,
      ports: record.ports ?? null,
    };
    try {
      if (worktree.removed) throw new Error('Its folder is gone.');
      const checkout = checkoutAt(path, repository.git.env);
      const base = await baseOf(checkout.git, worktree, main, record, resolve);
      info.base = base?.name ?? null;
      info.operation = await operationIn(checkout);
      return { info, statuses: [], fork: head, checkout, base };
    } catch (error) {
      return { info: { ...info, error: messageOf(error) }, statuses: [], fork: null };
    }
  });
  const drafts = surveys.filter((one): one is Draft => 'checkout' in one);
  await Promise.all([addFiles(drafts), addCommits(repository, drafts)]);
  return surveys.map(({ info, statuses, fork }) => ({ info, statuses, fork }));
}
