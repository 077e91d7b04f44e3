import { join } from 'node:path';
import { type Checkout, statusOf } from '../../git/checkout.ts';
import { asText } from '../../git/git.ts';
import { mapFewAtOnce } from '../../platform/concurrency.ts';
import { deleteFolder } from '../../platform/delete.ts';
import type { Removal } from '../../protocol/contract/checkouts.ts';
import { isDirect } from './move.ts';

const REBUILDABLE = ['node_modules'];

/** Of folders that git ignores, those that are named as rebuildable. A name matches at any depth, and a path its end. */
export function rebuildableAmong(ignored: string[], named: string[]): string[] {
  const endings = [...REBUILDABLE, ...named].map((name) => `/${name.replace(/^\.?\/|\/$/g, '')}/`);
  return ignored.filter((path) => endings.some((ending) => `/${path}`.endsWith(ending)));
}

/** Gives what could not be deleted. `folder` may be a task's, where any name may have been made a link. */
export async function deleteRebuildable(folder: string, rebuildable: string[]): Promise<string[]> {
  const inside = rebuildable.map((path) => path.replace(/\/$/, '')).filter((path) => !path.split('/').includes('..'));
  const leftovers = await mapFewAtOnce(inside, async (path) =>
    isDirect(folder, path) ? deleteFolder(join(folder, path)) : null,
  );
  return leftovers.filter((leftover) => leftover !== null);
}

export async function filesAtStake(
  checkout: Checkout,
  named: string[],
): Promise<Pick<Removal, 'uncommitted' | 'untracked' | 'ignored' | 'rebuildable'>> {
  // This gives a folder only if a pattern ignores the folder itself, and nothing in it is tracked.
  const statuses = await statusOf(checkout, '--ignored=matching');
  const withCode = (wanted: RegExp) => statuses.filter(({ code }) => wanted.test(code)).map(({ path }) => asText(path));
  const ignored = withCode(/!/);
  const rebuildable = rebuildableAmong(ignored, named);
  return {
    uncommitted: withCode(/[^?!]/),
    untracked: withCode(/\?/),
    ignored: ignored.filter((path) => !rebuildable.includes(path)),
    rebuildable,
  };
}
