import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PaddockError } from '../protocol/errors.ts';

export const PROJECT_CONFIG = 'paddock.toml';

export function realFolder(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isDirectory()) return realpathSync(path);
  throw new PaddockError('invalid', stats ? `${path} is not a directory.` : `The directory ${path} does not exist.`);
}

/** The nearest folder with a `paddock.toml` inside the git repository, else the repository's root, else `path`. */
export function projectRoot(path: string): string {
  const start = realFolder(path);
  let configured: string | undefined;
  for (let folder = start; ; folder = dirname(folder)) {
    if (existsSync(join(folder, PROJECT_CONFIG))) configured ??= folder;
    if (existsSync(join(folder, '.git'))) return configured ?? folder;
    if (folder === dirname(folder)) return start;
  }
}
