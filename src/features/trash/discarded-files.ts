// The files of a discard, on their way between a checkout and an entry of the trash.

import { join } from 'node:path';
import { digestOf } from '../../git/changes.ts';
import { branchOf, type Checkout } from '../../git/checkout.ts';
import { asField } from '../../git/git.ts';
import { crashPoint } from '../../platform/crash-point.ts';
import { isThere } from '../../platform/paths.ts';
import { type Discard, newEntry, placeOf } from './entry.ts';
import { isDirect, move } from './move.ts';
import { keepObjects, type Trash } from './trash.ts';

export const isPresent = ({ path }: Checkout, file: string): boolean =>
  isDirect(path, file) && isThere(join(path, file));

export const keptAt = (trash: Trash, entry: Discard, file: string): string => trash.path(entry, placeOf(file));

/** Only a discard of hunks has one. */
export const patchAt = (trash: Trash, entry: Discard): string => trash.path(entry, 'patch');

/** Files of one folder must not be set aside under one name. */
export const tagOf = ({ id }: Discard, file: string): string => `${id}-${digestOf(file)}`;

export const pathIn = (indexLine: string): string => indexLine.slice(indexLine.indexOf('\t') + 1);

export async function indexLines({ git }: Checkout, files: string[]): Promise<string[]> {
  const wanted = new Set(files.map(asField));
  return (await git.fields(['ls-files', '-z', '--stage'])).filter((line) => wanted.has(pathIn(line)));
}

/** Records an entry, with what the index has for its files if that is to change. Their content is yet to be added. */
export async function beginEntry(
  trash: Trash,
  checkout: Checkout,
  { id, state, files, withIndex }: Pick<Discard, 'state' | 'files'> & { id?: string; withIndex: boolean },
): Promise<Discard> {
  const entry: Discard = {
    ...newEntry(id),
    kind: 'discard',
    state,
    path: checkout.path,
    common: checkout.common,
    branch: await branchOf(checkout),
    files,
    missing: files.filter((file) => !isPresent(checkout, file)),
    index: withIndex ? await indexLines(checkout, files) : null,
  };
  if (entry.index) await keepObjects(checkout, entry, [], entry.index);
  return trash.save(entry);
}

/** Moves its files from the checkout into the entry. Called again, it goes on where it was. */
export async function takeFiles(trash: Trash, entry: Discard): Promise<void> {
  const missing = new Set(entry.missing);
  for (const file of entry.files) {
    if (missing.has(file) || !isDirect(entry.path, file)) continue;
    await move(join(entry.path, file), keptAt(trash, entry, file), tagOf(entry, file));
    crashPoint('discard: file taken');
  }
}
