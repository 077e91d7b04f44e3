import { readdir, stat } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { Git } from '../../git/git.ts';
import { expandHome, isWithin } from '../../platform/paths.ts';
import type { Listing } from '../../protocol/contract/files.ts';
import { PaddockError } from '../../protocol/errors.ts';
import { ifMissing, inside, stampOf } from './inside.ts';

/** Outside a repository nothing says what to leave out, so the search stops here. */
const MOST_WALKED = 200_000;
const NEVER_WALKED = ['.git', 'node_modules'];

export async function listFolder(root: string, path: string): Promise<Listing> {
  const folder = await inside(root, path);
  const listing: Listing = {
    stamp: stampOf(await stat(folder, { bigint: true }).catch(ifMissing)),
    folders: [],
    files: [],
  };
  for (const entry of (await readdir(folder, { withFileTypes: true }).catch(ifMissing)) ?? []) {
    const target = entry.isSymbolicLink() ? await stat(join(folder, entry.name)).catch(() => entry) : entry;
    if (entry.name !== '.git') listing[target.isDirectory() ? 'folders' : 'files'].push(entry.name);
  }
  return listing;
}

export async function indexFiles(root: string): Promise<{ paths: string; truncated: boolean }> {
  const tracked = await Git.at(root).ask(
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--exclude-standard',
    '--deduplicate',
  );
  if (tracked !== null) return { paths: tracked.slice(0, -1), truncated: false };
  const [folders, paths]: [string[], string[]] = [[''], []];
  for (const folder of folders) {
    if (paths.length + folders.length > MOST_WALKED) return { paths: paths.join('\0'), truncated: true };
    for (const entry of await readdir(join(root, folder), { withFileTypes: true }).catch(() => [])) {
      if (!NEVER_WALKED.includes(entry.name)) (entry.isDirectory() ? folders : paths).push(join(folder, entry.name));
    }
  }
  return { paths: paths.join('\0'), truncated: false };
}

/** A path from a program's output may be relative to where that runs or to the root, and may come from a diff. */
export async function locateFile(root: string, cwd: string, typed: string): Promise<string> {
  const path = expandHome(typed);
  for (const candidate of path.startsWith('/') ? [path] : [join(cwd, path), path, path.replace(/^[ab]\//, '')]) {
    const file = await inside(root, candidate).catch(() => null);
    if (file && (await stat(file).catch(() => null))?.isFile())
      return isWithin(root, file) ? relative(root, file) : file;
  }
  throw new PaddockError('not-found', `There is no file ${typed} in this workspace.`);
}
