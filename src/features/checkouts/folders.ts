import { mkdirSync, realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import { digestOf } from '../../git/changes.ts';

export const slugOf = (name: string) =>
  [...name.replace(/[^\p{L}\p{N}_]+/gu, '-').replace(/^-|-$/g, '')].slice(0, 50).join('') || 'checkout';

/** Makes the folder under `root` that holds the worktrees of the repository whose main checkout is `main`. */
export function worktreesFolder(root: string, main: string): string {
  const tag = digestOf(main).replace(/\W|_/g, '').slice(0, 5).toLowerCase();
  const folder = join(root, `${slugOf(basename(main))}-${tag}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return realpathSync.native(folder);
}
