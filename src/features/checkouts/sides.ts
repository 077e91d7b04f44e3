// What each checkout would bring to a merge, which is what warnings of conflicts are worked out from.

import { type Checkout, checkoutAt } from '../../git/checkout.ts';
import { snapshot, withOwnObjects } from '../../git/snapshot.ts';
import { stepsOf } from '../../git/steps.ts';
import { mapFewAtOnce } from '../../platform/concurrency.ts';
import type { Side } from './clashes.ts';
import type { Survey } from './survey.ts';

/** A checkout's files as a commit, at one of its stamps, and those that differ `from` its fork. */
interface Taken {
  stamp: string;
  commit: string;
  from: string;
  files?: Set<string> | undefined;
}

/** By a checkout's path. */
export type KnownSides = Map<string, Taken>;

/** Snapshots go to the folder `objects`. `known` is left with those that were used. */
export async function sidesOf(
  repository: Checkout,
  objects: string,
  surveys: Survey[],
  known: KnownSides,
): Promise<Side[]> {
  const withWork = surveys.filter(({ info }) => info.main || info.ahead > 0 || info.uncommitted > 0);
  const sides = await mapFewAtOnce(withWork, async ({ info, statuses, fork }) => {
    const { path, head, stamp } = info;
    if (!head || !fork) return [];
    const last = known.get(path);
    if (last?.stamp === stamp)
      return { info, side: last.from === fork ? last : { ...last, from: fork, files: undefined } };
    const take = async () =>
      snapshot(await withOwnObjects(checkoutAt(path, repository.git.env), objects), head, statuses);
    const side: Taken = { stamp, commit: await take().catch(() => head), from: fork };
    return { info, side };
  }).then((found) => found.flat());

  const unlisted = sides.flatMap(({ info, side }) => (info.main || side.files ? [] : side));
  const { git } = await withOwnObjects(repository, objects);
  const steps = unlisted.length > 0 ? await stepsOf(git, unlisted) : [];
  for (const [index, side] of unlisted.entries()) side.files = new Set(steps[index]?.changes.keys());

  known.clear();
  for (const { info, side } of sides) known.set(info.path, side);
  return sides.map(({ info: { path, batch }, side }) => ({
    path,
    snapshot: side.commit,
    files: side.files ?? null,
    batch,
  }));
}
