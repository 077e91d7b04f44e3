// Tells whether someone has worked in a spare checkout.

import { lstat, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { contentStamp, digestOf, STATS_AT_ONCE } from '../../git/changes.ts';
import { checkoutAt, statusOf } from '../../git/checkout.ts';
import { asText, type Git } from '../../git/git.ts';
import { mapFewAtOnce } from '../../platform/concurrency.ts';

/** Its commit, its branch, and all that differs from that commit. It is quick, and does not look into an ignored folder. */
export async function statusDigest(git: Git): Promise<string> {
  const checkout = checkoutAt(git.cwd, git.env);
  const [head, statuses] = await Promise.all([
    git.commit('HEAD'),
    statusOf(checkout, '--branch', '--ignored=matching'),
  ]);
  const stamps = await mapFewAtOnce(statuses, ({ path }) => contentStamp(checkout, asText(path)), STATS_AT_ONCE);
  return digestOf(JSON.stringify([head, statuses, stamps]));
}

/** It needs no repository, and looks into every folder but `node_modules`, which the trash does not keep either. */
export async function isWrittenSince(path: string, time: number): Promise<boolean> {
  const stats = await lstat(path).catch(() => null);
  // A file from an archive may be dated in the future, and a hard link from elsewhere moves the other time.
  if (stats && Math.floor(Math.min(stats.mtimeMs, stats.ctimeMs)) > time) return true;
  for (const name of stats?.isDirectory() ? await readdir(path).catch(() => []) : [])
    if (name !== 'node_modules' && (await isWrittenSince(join(path, name), time))) return true;
  return false;
}
