import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';

const complaintOf = (program: string, args: string[]) =>
  new Promise<string>((resolve) => execFile(program, args, (_error, _stdout, stderr) => resolve(stderr)));

/**
 * Deletes as much of a folder as this user may, which a container's root or a read-only cache can make less than all.
 * It never fails: it gives a sentence that names what stays, or null.
 */
export async function deleteFolder(path: string): Promise<string | null> {
  try {
    await rm(path, { recursive: true, force: true });
    return null;
  } catch {
    await complaintOf('find', [path, '-type', 'd', '!', '-perm', '-700', '-exec', 'chmod', 'u+rwx', '{}', ';']);
    // Unlike Node's, this one goes on past what it cannot delete.
    const [first] = (await complaintOf('rm', ['-rf', '--', path])).split('\n');
    if (!existsSync(path)) return null;
    return `Part of ${path} could not be deleted${first ? ` (${first.replace(/^rm: /, '')})` : ''}. That may take sudo.`;
  }
}
