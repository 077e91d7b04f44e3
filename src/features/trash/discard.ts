import { existsSync } from 'node:fs';
import { cp, readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Comparison } from '../../git/changes.ts';
import { type Checkout, isConflicted, type Status, statusOf } from '../../git/checkout.ts';
import { asField, asText, gitsEnded, joined, partOf } from '../../git/git.ts';
import { applyPatch, type Choice, chosenFiles, chosenPatch, resetIndex } from '../../git/staging.ts';
import { crashPoint } from '../../platform/crash-point.ts';
import { isThere } from '../../platform/paths.ts';
import { messageOf, PaddockError } from '../../protocol/errors.ts';
import { beginEntry, indexLines, isPresent, keptAt, patchAt, pathIn, takeFiles } from './discarded-files.ts';
import type { Discard } from './entry.ts';
import { asideOf, move } from './move.ts';
import type { Trash } from './trash.ts';

const AS_IT_IS = { recursive: true, verbatimSymlinks: true, preserveTimestamps: true };

const isStaged = ({ code }: Status) => /^[^ ?]|A$/.test(code);

function obstacleAmong(checkout: Checkout, chosen: Status[], files: string[]): string | undefined {
  const odd = chosen.find(({ path }) => asField(asText(path)) !== path);
  if (odd) return `The name ${asText(odd.path)} is not UTF-8`;
  const repository = files.find((file) => isPresent(checkout, file) && isThere(join(checkout.path, file, '.git')));
  if (repository) return `${repository} is a repository of its own`;
  const conflict = chosen.find(isConflicted);
  if (conflict) return `${asText(conflict.path)} has a conflict`;
  return files.length === 0 ? 'That has no unstaged change' : undefined;
}

/** `unstaged` is the comparison that hunks are chosen from. With `staged`, the index goes back to HEAD too. */
export async function discard(
  trash: Trash,
  unstaged: Comparison,
  choice: Choice & { staged: boolean },
): Promise<Discard> {
  const { checkout } = unstaged;
  const withIndex = choice.staged && !choice.hunks;
  const chosen = (await chosenFiles(checkout, choice.paths)).filter(({ code }) => withIndex || code[1] !== ' ');
  const files = [...new Set(chosen.map(({ path }) => asText(path)))].sort();
  const obstacle = obstacleAmong(checkout, chosen, files);
  if (obstacle) throw new PaddockError('refused', `${obstacle}, so nothing was discarded.`);

  const patch = choice.hunks && (await chosenPatch(unstaged, choice));
  const entry = await beginEntry(trash, checkout, { state: patch ? 'patching' : 'taking', files, withIndex });
  crashPoint('discard: recorded');
  try {
    if (patch) await takeHunks(trash, checkout, entry, patch);
    if (withIndex) await resetIndex(checkout, chosen.filter(isStaged), partOf(entry.id));
  } catch (error) {
    await trash.forget(entry);
    throw error;
  }
  return patch ? trash.save({ ...entry, state: 'kept' }) : replaceFiles(trash, checkout, entry);
}

async function takeHunks(trash: Trash, checkout: Checkout, entry: Discard, patch: Buffer): Promise<void> {
  for (const file of entry.files)
    if (isPresent(checkout, file)) await cp(join(checkout.path, file), keptAt(trash, entry, file), AS_IT_IS);
  await writeFile(trash.path(entry, 'patch.new'), patch, { flush: true });
  await rename(trash.path(entry, 'patch.new'), patchAt(trash, entry));
  crashPoint('discard: hunks copied');
  await applyPatch(checkout, patch, ['--reverse'], partOf(entry.id));
  crashPoint('discard: hunks taken');
}

/** Moves the files into the entry, and gives the checkout those of the index. */
async function replaceFiles(trash: Trash, checkout: Checkout, entry: Discard): Promise<Discard> {
  const failures: string[] = [];
  const note = (error: unknown) => failures.push(messageOf(error));
  if (entry.state === 'taking') await takeFiles(trash, entry).catch(note);
  trash.save({ ...entry, state: 'refilling' });
  crashPoint('discard: files taken');
  const wanted = (await indexLines(checkout, entry.files)).map(pathIn);
  const input = joined(wanted.filter((file) => !isPresent(checkout, asText(file))));
  // Without force, so that whatever else is in the way is left alone.
  await checkout.git.run([...partOf(entry.id), 'checkout-index', '-z', '--stdin'], { input }).catch(note);
  const kept = trash.save({ ...entry, state: 'kept' });
  if (failures.length === 0) return kept;
  throw new PaddockError(
    'refused',
    `That was only partly discarded: ${failures.join('\n')}\n\`paddock trash restore ${entry.id}\` undoes that part.`,
  );
}

async function isUnchanged(trash: Trash, entry: Discard): Promise<boolean> {
  const contentOf = (path: string) => readFile(path, 'latin1').catch(() => null);
  for (const file of entry.files)
    if ((await contentOf(join(entry.path, file))) !== (await contentOf(keptAt(trash, entry, file)))) return false;
  return true;
}

/** Finishes a discard that a crash cut short. One of hunks that had changed nothing yet is dropped. */
export async function finishDiscard(trash: Trash, checkout: Checkout, entry: Discard): Promise<void> {
  await gitsEnded(entry.id);
  if (entry.state === 'patching') {
    if (!existsSync(patchAt(trash, entry)) || (await isUnchanged(trash, entry))) await trash.forget(entry);
    else trash.save({ ...entry, state: 'kept' });
  } else if (entry.state === 'cut-short') {
    // Version 1 set every file aside under the entry's id, one at a time.
    const file = entry.files.find((path) => !isThere(keptAt(trash, entry, path)) && !isPresent(checkout, path));
    if (file && isThere(asideOf(join(entry.path, file), entry.id)))
      await move(join(entry.path, file), keptAt(trash, entry, file), entry.id);
    trash.save({ ...entry, state: 'kept' });
  } else {
    const own = new Set(entry.files.map(asField));
    const staged = entry.index && entry.state === 'taking' ? (await statusOf(checkout)).filter(isStaged) : [];
    await resetIndex(
      checkout,
      staged.filter(({ path }) => own.has(path)),
      partOf(entry.id),
    );
    await replaceFiles(trash, checkout, entry);
  }
}
