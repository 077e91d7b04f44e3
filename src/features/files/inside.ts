import type { BigIntStats } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { isWithin } from '../../platform/paths.ts';
import { inMainCheckout } from '../../platform/project.ts';
import { hasCode, PaddockError } from '../../protocol/errors.ts';

/** Follows links as far as the path exists. */
function follow(path: string): Promise<string> {
  return realpath(path).catch(async (error) => {
    if (!hasCode(error, 'ENOENT', 'ENOTDIR')) throw error;
    return join(await follow(dirname(path)), basename(path));
  });
}

/** Where a path really leads, provided that is inside `root`, or the same folder in a linked worktree. */
export async function inside(root: string, path: string): Promise<string> {
  const real = await follow(resolve(root, path));
  if (isWithin(root, real) || isWithin(root, inMainCheckout(real) ?? real)) return real;
  throw new PaddockError('refused', `${path} leads outside the workspace, so it is not opened here.`);
}

export const stampOf = (stats: BigIntStats | undefined): string =>
  stats ? `${stats.ino} ${stats.size} ${stats.mtimeNs} ${stats.ctimeNs}` : '';

/** For `catch`: a file that is not there is an answer, and no failure. */
export function ifMissing(error: unknown): undefined {
  if (hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
  throw hasCode(error, 'EACCES', 'EPERM') ? new PaddockError('refused', 'Permission to read it is denied.') : error;
}
