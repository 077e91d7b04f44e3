import { existsSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { expandHome } from '../../platform/paths.ts';
import type { FolderListing } from '../../protocol/contract/workspaces.ts';
import { hasCode, PaddockError } from '../../protocol/errors.ts';

const MOST_FOLDERS = 200;

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

export async function browse(typed: string): Promise<FolderListing> {
  const expanded = expandHome(typed || '~');
  if (!isAbsolute(expanded)) throw new PaddockError('invalid', 'Give a full path, starting with / or ~.');
  const whole = isFolder(expanded) && !expanded.endsWith('/.');
  const [path, start] = whole
    ? [resolve(expanded), '']
    : [resolve(dirname(expanded)), basename(expanded).toLowerCase()];
  const entries = await readdir(path, { withFileTypes: true }).catch((error) => {
    throw new PaddockError(
      'invalid',
      `${path} ${hasCode(error, 'EACCES', 'EPERM') ? 'may not be read' : 'is not a directory'}.`,
    );
  });
  const names = entries
    .filter(({ name }) => name.toLowerCase().startsWith(start) && (start !== '' || !name.startsWith('.')))
    .filter((entry) => entry.isDirectory() || (entry.isSymbolicLink() && isFolder(join(path, entry.name))))
    .map(({ name }) => name)
    .sort(new Intl.Collator(undefined, { numeric: true }).compare);
  return {
    path,
    folders: names.slice(0, MOST_FOLDERS).map((name) => ({ name, repository: existsSync(join(path, name, '.git')) })),
    truncated: names.length > MOST_FOLDERS,
  };
}
