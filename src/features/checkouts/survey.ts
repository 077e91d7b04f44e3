// How one checkout stands. Each answer costs a run of git, so what follows from unchanged facts is taken from the last survey.

import { type Base, baseOf, branchIn, resolveBase } from '../../git/base.ts';
import { contentStamp, digestOf } from '../../git/changes.ts';
import { checkoutAt, operationIn, statusOf } from '../../git/checkout.ts';
import { asText } from '../../git/git.ts';
import { snapshot, withOwnObjects } from '../../git/snapshot.ts';
import { unmergedOf } from '../../git/unmerged.ts';
import type { Worktree } from '../../git/worktrees.ts';
import type { CheckoutInfo } from '../../protocol/checkout.ts';
import { messageOf } from '../../protocol/errors.ts';
import type { Side } from './clashes.ts';
import type { CheckoutRecords } from './records.ts';
import type { Located } from './repositories.ts';

export interface Survey {
  info: CheckoutInfo;
  side: Side | null;
  /** The files with uncommitted changes. */
  changed: string[];
  /** All that it was worked out from. */
  basis?: string;
  /** The commit that its own changes are measured from. */
  fork?: string;
  /** Of its watch, if it had one. */
  revision?: number | undefined;
}

/** For one round of a repository's checkouts, most of which share a base. Snapshots go to the folder `objects`. */
export function surveyor({ checkout: from, main, all }: Located, records: CheckoutRecords, objects: string) {
  const bases = new Map<string, Promise<Base | null>>();
  const resolve = (name: string) => {
    const base = bases.get(name) ?? resolveBase(from.git, name);
    bases.set(name, base);
    return base;
  };

  /** A `brief` one leaves out what warnings of conflicts need, which is most of the work. */
  return async (worktree: Worktree, last: Survey | undefined, { brief = false } = {}): Promise<Survey> => {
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
      const checkout = checkoutAt(path, from.git.env);
      const { git } = checkout;
      const [base, statuses] = await Promise.all([baseOf(git, worktree, main, record, resolve), statusOf(checkout)]);
      Object.assign(info, {
        base: base?.name ?? null,
        uncommitted: statuses.length,
        operation: await operationIn(checkout),
      });
      const changed = statuses.map((status) => asText(status.path));
      const stamps = await Promise.all(changed.map((file) => contentStamp(checkout, file)));
      info.stamp = digestOf(JSON.stringify([head, statuses, stamps]));
      const basis = digestOf(JSON.stringify([info, base, all.length === 1]));
      if (last?.basis === basis) return last;
      const unmerged = base && head && base.commit !== head ? await unmergedOf(checkout, base, head) : null;
      if (base && unmerged) {
        info.ahead = unmerged.count;
        info.behind = Number(await git.text(['rev-list', '--count', base.commit, `^${head}`]));
      }
      const nothing = !info.main && info.ahead === 0 && statuses.length === 0;
      if (!head) return { info, changed, basis, side: null };
      const fork = unmerged?.from ?? head;
      if (brief || all.length === 1 || nothing) return { info, changed, basis, fork, side: null };

      const before = last?.info.stamp === info.stamp ? last.side : null;
      if (before && last?.fork === fork) return { info, changed, basis, fork, side: before };
      const own = await withOwnObjects(checkout, objects);
      const commit = before?.snapshot ?? (await snapshot(own, head, statuses).catch(() => head));
      const files = info.main
        ? null
        : new Set(await own.git.fields(['diff-tree', '-r', '-z', '--name-only', fork, commit]));
      return { info, changed, basis, fork, side: { path, snapshot: commit, files, batch: info.batch } };
    } catch (error) {
      return { info: { ...info, error: messageOf(error) }, changed: [], side: null };
    }
  };
}
