import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { existsSync, lstatSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { hasCode } from '../../protocol/errors.ts';

/** Also a link that leads nowhere. */
export const isThere = (path: string): boolean =>
  existsSync(`${dirname(path)}/`) && lstatSync(path, { throwIfNoEntry: false }) !== undefined;

export const removeAll = (path: string): Promise<void> => rm(path, { recursive: true, force: true });

/**
 * Moves a file or a folder, and can be called again after a crash at any point. Between file systems it is first set
 * aside under a name with `tag` in it, so that nothing is ever deleted by a name that someone else may have taken.
 */
export async function move(from: string, to: string, tag: string): Promise<void> {
  const aside = join(dirname(from), `.paddock-moving-${tag}`);
  if (!isThere(to) && (isThere(aside) || isThere(from))) {
    await mkdir(dirname(to), { recursive: true });
    try {
      await rename(isThere(aside) ? aside : from, to);
    } catch (error) {
      if (!hasCode(error, 'EXDEV')) throw error;
      if (!isThere(aside)) await rename(from, aside);
      const copy = join(dirname(to), `.paddock-copy-${randomBytes(4).toString('hex')}`);
      await promisify(execFile)('cp', ['-a', aside, copy]).catch(async (failure) => {
        await removeAll(copy);
        if (!isThere(from)) await rename(aside, from);
        throw failure;
      });
      await rename(copy, to);
    }
  }
  if (isThere(to)) await removeAll(aside);
}
