import { existsSync, realpathSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { PaddockError } from '../../protocol/errors.ts';
import { branchOf, type Checkout, isConflicted } from '../checkout.ts';
import { asField, asText, joined } from '../git.ts';
import { type Comparison, contentStamp, digestOf } from '../review/changes.ts';
import { applyPatch, type Choice, chosenFiles, chosenPatch, resetIndex } from '../review/staging.ts';
import { isThere, move } from './move.ts';
import { type Discard, keepObjects, newEntry, type Trash } from './trash.ts';

const AS_IT_IS = { recursive: true, verbatimSymlinks: true, preserveTimestamps: true };

/** Not under its own path, since one file of an entry may be the folder of another. */
const keptAt = (trash: Trash, entry: Discard, file: string) =>
  trash.path(entry, 'files', digestOf(file), basename(file));

/** Whether no link on the way to a path leads elsewhere. */
const isDirect = (path: string): boolean =>
  existsSync(dirname(path)) ? realpathSync(dirname(path)) === dirname(path) : isDirect(dirname(path));

const isPresent = ({ path }: Checkout, file: string) => isDirect(join(path, file)) && isThere(join(path, file));

async function indexEntries({ git }: Checkout, files: string[]): Promise<string[]> {
  const wanted = new Set(files.map(asField));
  return (await git.fields(['ls-files', '-z', '--stage'])).filter((line) =>
    wanted.has(line.slice(line.indexOf('\t') + 1)),
  );
}

/** An entry with what the index has for these files, if that is to change. Their own content is yet to be added. */
async function begin(trash: Trash, checkout: Checkout, files: string[], withIndex: boolean): Promise<Discard> {
  const { path, common } = checkout;
  const index = withIndex ? await indexEntries(checkout, files) : null;
  const entry: Discard = {
    ...newEntry(),
    kind: 'discard',
    path,
    common,
    branch: await branchOf(checkout),
    files,
    index,
    stamps: [],
  };
  if (index) await keepObjects(checkout, entry, [], index);
  trash.save(entry);
  return entry;
}

async function takeFiles(trash: Trash, checkout: Checkout, entry: Discard): Promise<void> {
  for (const file of entry.files)
    if (isPresent(checkout, file)) await move(join(checkout.path, file), keptAt(trash, entry, file), entry.id);
}

async function finish(trash: Trash, checkout: Checkout, entry: Discard): Promise<Discard> {
  const finished = { ...entry, stamps: await Promise.all(entry.files.map((file) => contentStamp(checkout, file))) };
  trash.save(finished);
  return finished;
}

/** An entry that holds nothing yet goes again if its first step is refused. */
const orForget = (trash: Trash, entry: Discard) => async (error: unknown) => {
  await trash.delete(entry);
  throw error;
};

/** `unstaged` is the comparison that hunks are chosen from. With `staged`, the index goes back to HEAD too. */
export async function discard(
  trash: Trash,
  unstaged: Comparison,
  choice: Choice & { staged: boolean },
): Promise<Discard> {
  const { checkout } = unstaged;
  const staged = choice.staged && !choice.hunks;
  const chosen = (await chosenFiles(checkout, choice.paths)).filter(({ code }) => staged || code[1] !== ' ');
  const files = [...new Set(chosen.map(({ path }) => asText(path)))].sort();
  const odd = chosen.find(({ path }) => asField(asText(path)) !== path);
  const repository = files.find((file) => isPresent(checkout, file) && isThere(join(checkout.path, file, '.git')));
  const conflict = chosen.find(isConflicted);
  const obstacle =
    (odd && `The name ${asText(odd.path)} is not UTF-8`) ||
    (repository && `${repository} is a repository of its own`) ||
    (conflict && `${asText(conflict.path)} has a conflict`) ||
    (files.length === 0 && 'That has no unstaged change');
  if (obstacle) throw new PaddockError('refused', `${obstacle}, so nothing was discarded.`);

  const patch = choice.hunks && (await chosenPatch(unstaged, choice));
  const entry = await begin(trash, checkout, files, staged);
  if (patch) {
    for (const file of files.filter((path) => isPresent(checkout, path)))
      await cp(join(checkout.path, file), keptAt(trash, entry, file), AS_IT_IS);
    await applyPatch(checkout, patch, '--reverse').catch(orForget(trash, entry));
  } else {
    if (staged)
      await resetIndex(
        checkout,
        chosen.filter(({ code }) => /^[^ ?]|A$/.test(code)),
      ).catch(orForget(trash, entry));
    await takeFiles(trash, checkout, entry);
    // Without force, so that whatever else is in the way is left alone.
    const tracked = (await indexEntries(checkout, files)).map((line) => line.slice(line.indexOf('\t') + 1));
    await checkout.git.run(['checkout-index', '-z', '--stdin'], { input: joined(tracked) });
  }
  return finish(trash, checkout, entry);
}

/** Gives the entry that holds what the files had become since, if they had changed. */
export async function undoDiscard(trash: Trash, checkout: Checkout, entry: Discard): Promise<Discard | null> {
  const { files, index, stamps } = entry;
  const now = await Promise.all(files.map((file) => contentStamp(checkout, file)));
  const displaced = await begin(trash, checkout, files, index !== null);
  if (index) {
    const cleared = (displaced.index ?? []).map((line) => line.replace(/^\d+/, '0'));
    await checkout.git
      .run(['update-index', '--replace', '-z', '--index-info'], { input: joined([...cleared, ...index]) })
      .catch(orForget(trash, displaced));
  }
  // After a discard that was cut short, a file that the entry lacks may be one that it never got to.
  const affected = stamps.length > 0 ? files : files.filter((file) => isThere(keptAt(trash, entry, file)));
  await takeFiles(trash, checkout, { ...displaced, files: affected });
  for (const file of files) {
    const kept = keptAt(trash, entry, file);
    if (!isThere(kept)) continue;
    if (!isDirect(join(checkout.path, file)))
      throw new PaddockError('refused', `${file} now lies behind a link, so it stays in ${kept}.`);
    await cp(kept, join(checkout.path, file), AS_IT_IS);
  }
  await trash.delete(entry);
  if (now.some((stamp, place) => stamp !== stamps[place]))
    return finish(trash, checkout, { ...displaced, files: affected });
  await trash.delete(displaced);
  return null;
}
