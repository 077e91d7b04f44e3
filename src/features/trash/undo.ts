// Undoing a discard. Hunks are applied again, round any later edits. Whole files take their old places, and what they
// displace becomes an entry of its own, which is dropped only if git has all of it.

import { createHash } from 'node:crypto';
import { existsSync, lstatSync } from 'node:fs';
import { cp, readFile, readlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Checkout } from '../../git/checkout.ts';
import { asField, gitsEnded, joined, partOf } from '../../git/git.ts';
import { applyPatch } from '../../git/staging.ts';
import { mapFewAtOnce } from '../../platform/concurrency.ts';
import { crashPoint } from '../../platform/crash-point.ts';
import { isThere } from '../../platform/paths.ts';
import { withTemporaryFolder } from '../../platform/temporary.ts';
import { messageOf, PaddockError } from '../../protocol/errors.ts';
import { listed } from '../../protocol/text.ts';
import { beginEntry, indexLines, isPresent, keptAt, patchAt, pathIn, tagOf, takeFiles } from './discarded-files.ts';
import { type Discard, newEntry } from './entry.ts';
import { isDirect, move } from './move.ts';
import type { Trash } from './trash.ts';

const succeeds = (work: Promise<unknown>) =>
  work.then(
    () => true,
    () => false,
  );

const isFile = (path: string) => isThere(path) && lstatSync(path).isFile();

/** For later edits so near a hunk that its patch no longer fits. It changes nothing unless every file merges. */
function mergeHunks(trash: Trash, checkout: Checkout, entry: Discard, patch: Buffer): Promise<void> {
  return withTemporaryFolder(async (without) => {
    const { files } = entry;
    if (!files.every((file) => isPresent(checkout, file) && isFile(join(entry.path, file))))
      throw new Error('Only files can be merged.');
    for (const file of files) await cp(keptAt(trash, entry, file), join(without, file));
    const git = checkout.git.in(without).with({ GIT_DIR: checkout.own, GIT_WORK_TREE: without });
    await applyPatch({ ...checkout, git }, patch, ['--reverse']);
    const merged = await mapFewAtOnce(files, async (file) => {
      const now = join(entry.path, file);
      return {
        now,
        content: await git.look(['merge-file', '-p', now, join(without, file), keptAt(trash, entry, file)]),
      };
    });
    for (const { now, content } of merged) await writeFile(now, content);
  });
}

/** A patch has only what a filter lets into git, and applying one drops the rest from the file. */
async function anyIsFiltered({ git }: Checkout, files: string[]): Promise<boolean> {
  const fields = await git.fields(['check-attr', '-z', '--stdin', 'filter'], { input: joined(files.map(asField)) });
  return fields.some((value, index) => index % 3 === 2 && value !== 'unspecified' && value !== 'unset');
}

async function reapplyHunks(trash: Trash, checkout: Checkout, entry: Discard): Promise<boolean> {
  if (await anyIsFiltered(checkout, entry.files)) return false;
  const patch = await readFile(patchAt(trash, entry));
  trash.save({ ...entry, state: 'reapplying' });
  const applied =
    (await succeeds(applyPatch(checkout, patch, [], partOf(entry.id)))) ||
    (await succeeds(mergeHunks(trash, checkout, entry, patch))) ||
    // This lets a hunk from the end of a file go in before lines that were added since.
    (await succeeds(applyPatch(checkout, patch, ['--unidiff-zero'], partOf(entry.id))));
  crashPoint('undo: hunks applied');
  if (applied) await trash.forget(entry);
  return applied;
}

/** Whether a file in the trash is, byte for byte, what a line of the index has or would be checked out as. */
async function isAsIndexed({ git }: Checkout, file: string, kept: string, indexLine: string): Promise<boolean> {
  const [mode, blob] = indexLine.split(' ');
  const stats = lstatSync(kept);
  if (mode !== (stats.isSymbolicLink() ? '120000' : stats.isFile() && (stats.mode & 0o100 ? '100755' : '100644')))
    return false;
  const content = await (stats.isFile() ? readFile(kept) : readlink(kept, 'buffer'));
  const hash = createHash(blob?.length === 64 ? 'sha256' : 'sha1').update(`blob ${content.length}\0`);
  if (hash.update(content).digest('hex') === blob) return true;
  // Not the other way round: a filter may drop part of a file on its way into git, such as a notebook's outputs.
  return stats.isFile() && content.equals(await git.look(['cat-file', '--filters', `--path=${file}`, `${blob}`]));
}

/** Whether the last commit, or an index that stays as it is, has all that an entry holds. */
async function gitHasAllOf(trash: Trash, checkout: Checkout, entry: Discard): Promise<boolean> {
  if (entry.index?.length) {
    const tree = await checkout.git.fields(['ls-tree', '-r', '-z', 'HEAD']).catch(() => []);
    const committed = new Set(tree.map((line) => line.replace(/^(\d+) \w+ (\w+)/, '$1 $2 0')));
    if (!entry.index.every((line) => committed.has(line))) return false;
  }
  const lines = new Map((entry.index ?? (await indexLines(checkout, entry.files))).map((line) => [pathIn(line), line]));
  const verdicts = await mapFewAtOnce(entry.files, async (file) => {
    const [kept, line] = [keptAt(trash, entry, file), lines.get(asField(file))];
    return !isThere(kept) || (line !== undefined && isAsIndexed(checkout, file, kept, line).catch(() => false));
  });
  return verdicts.every(Boolean);
}

async function displace(trash: Trash, checkout: Checkout, entry: Discard, id: string): Promise<void> {
  const { index } = entry;
  const missing = new Set(entry.missing);
  const files = entry.files.filter((file) => missing.has(file) || isThere(keptAt(trash, entry, file)));
  const displaced =
    (trash.find(id) as Discard | undefined) ??
    (await beginEntry(trash, checkout, { id, state: 'kept', files: entry.files, withIndex: index !== null }));
  crashPoint('undo: recorded');
  if (index) {
    const cleared = (displaced.index ?? []).map((line) => line.replace(/^\d+/, '0'));
    const update = [...partOf(entry.id), 'update-index', '--replace', '-z', '--index-info'];
    await checkout.git.run(update, { input: joined([...cleared, ...index]) }).catch(async (error) => {
      if (!displaced.files.some((file) => isThere(keptAt(trash, displaced, file)))) await trash.forget(displaced);
      throw error;
    });
  }
  await takeFiles(trash, { ...displaced, files });
}

async function putBack(trash: Trash, entry: Discard): Promise<void> {
  for (const file of entry.files) {
    if (isDirect(entry.path, file)) await move(keptAt(trash, entry, file), join(entry.path, file), tagOf(entry, file));
    crashPoint('undo: file put back');
  }
  const blocked = entry.files.filter((file) => isThere(keptAt(trash, entry, file)));
  if (blocked.length > 0) throw new Error(`Something else, or a link, is in the way of ${listed(blocked)}.`);
}

/** It can be called again after a crash at any point. */
async function swapFiles(trash: Trash, checkout: Checkout, entry: Discard): Promise<string | null> {
  const { displacedTo = newEntry().id, ...kept } = entry;
  try {
    if (entry.state !== 'restoring')
      await displace(trash, checkout, trash.save({ ...kept, state: 'displacing', displacedTo }), displacedTo);
    await putBack(trash, trash.save({ ...kept, state: 'restoring', displacedTo }));
  } catch (error) {
    trash.save({ ...kept, state: 'kept' });
    if (!trash.find(displacedTo)) throw error;
    throw new PaddockError(
      'refused',
      `That was only partly restored: ${messageOf(error)}\nThe rest stays in the trash, and what it displaced is there as ${displacedTo}.`,
    );
  }
  const displaced = trash.find(displacedTo) as Discard | undefined;
  if (displaced && (await gitHasAllOf(trash, checkout, displaced))) await trash.forget(displaced);
  await trash.forget(entry);
  return trash.find(displacedTo) ? displacedTo : null;
}

/** Gives the id of the entry that holds what the files had become since, if they had to make way. */
export async function undoDiscard(trash: Trash, checkout: Checkout, entry: Discard): Promise<string | null> {
  if (entry.state !== 'kept') await gitsEnded(entry.id);
  if (entry.state === 'displacing' || entry.state === 'restoring' || !existsSync(patchAt(trash, entry)))
    return swapFiles(trash, checkout, entry);
  // The last server may have got that far.
  const patch = entry.state === 'reapplying' && (await readFile(patchAt(trash, entry)));
  if (patch && (await succeeds(applyPatch(checkout, patch, ['--reverse', '--check'])))) await trash.forget(entry);
  else if (!(await reapplyHunks(trash, checkout, entry))) return swapFiles(trash, checkout, entry);
  return null;
}
