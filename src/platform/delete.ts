import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { messageOf } from '../protocol/errors.ts';
import { SYSTEM } from './system.ts';

const complaintOf = (program: string, args: string[]) =>
  new Promise<string>((resolve) => execFile(program, args, (_error, _stdout, stderr) => resolve(stderr)));

/**
 * Gives its complaints. For 40,000 files Node's own takes 100 MB, and half a second of the thread that moves terminal bytes.
 * It also stops at the first file that it cannot delete.
 */
const remove = (path: string): Promise<string> =>
  SYSTEM.posix
    ? complaintOf('rm', ['-rf', '--', path])
    : rm(path, { recursive: true, force: true }).then(() => '', messageOf);

/**
 * Deletes as much of a folder as this user may, which a container's root or a read-only cache can make less than all.
 * It never fails: it gives a sentence that names what stays, or null.
 */
export async function deleteFolder(path: string): Promise<string | null> {
  await remove(path);
  if (!existsSync(path)) return null;
  await complaintOf('find', [path, '-type', 'd', '!', '-perm', '-700', '-exec', 'chmod', 'u+rwx', '{}', ';']);
  const [first] = (await remove(path)).split('\n');
  if (!existsSync(path)) return null;
  return `Part of ${path} could not be deleted${first ? ` (${first.replace(/^rm: /, '')})` : ''}. That may take sudo.`;
}
