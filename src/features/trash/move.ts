import { execFile } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { mkdir, rename } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { crashPoint } from '../../platform/crash-point.ts';
import { deleteFolder } from '../../platform/delete.ts';
import { isThere } from '../../platform/paths.ts';
import { processesEnded } from '../../platform/processes.ts';
import { hasCode } from '../../protocol/errors.ts';

/** Whether no link on the way from a folder to a path in it leads elsewhere. */
export function isDirect(folder: string, inside: string): boolean {
  const parent = dirname(inside);
  if (parent === '.') return true;
  if (!existsSync(join(folder, parent))) return isDirect(folder, parent);
  return realpathSync(join(folder, parent)) === join(realpathSync(folder), parent);
}

/** Where a move between file systems keeps the original until the copy is whole. */
export const asideOf = (from: string, tag: string): string => join(dirname(from), `.paddock-moving-${tag}`);

async function copyAcross(from: string, to: string, tag: string): Promise<void> {
  const [aside, copy] = [asideOf(from, tag), join(dirname(to), `.paddock-copy-${tag}`)];
  // The last server's copy may still be under way.
  if (isThere(aside)) await processesEnded(copy);
  else await rename(from, aside);
  crashPoint('move: set aside');
  try {
    const leftover = await deleteFolder(copy);
    if (leftover) throw new Error(leftover);
    await promisify(execFile)('cp', ['-a', aside, copy]);
  } catch (error) {
    await deleteFolder(copy);
    if (!isThere(from)) await rename(aside, from);
    throw error;
  }
  await rename(copy, to);
  crashPoint('move: copied');
}

/**
 * Moves a file or a folder, unless something is at `to`. It can be called again after a crash at any point, with the
 * same `tag`, which no other move may have. Between file systems it gives what could not be deleted of the original.
 */
export async function move(from: string, to: string, tag: string): Promise<string | null> {
  const aside = asideOf(from, tag);
  if (!isThere(to) && (isThere(aside) || isThere(from))) {
    await mkdir(dirname(to), { recursive: true });
    await rename(isThere(aside) ? aside : from, to).catch((error) =>
      hasCode(error, 'EXDEV') ? copyAcross(from, to, tag) : Promise.reject(error),
    );
  }
  return isThere(to) && isThere(aside) ? deleteFolder(aside) : null;
}
