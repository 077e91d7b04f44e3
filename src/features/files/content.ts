import { isUtf8 } from 'node:buffer';
import { randomBytes, subtle } from 'node:crypto';
import { constants, lstatSync, renameSync, statSync } from 'node:fs';
import { access, chmod, chown, mkdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { FileContent } from '../../protocol/contract/files.ts';
import { messageOf, PaddockError } from '../../protocol/errors.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { ifMissing, inside, stampOf } from './inside.ts';

const versionOf = async (bytes: Uint8Array) => Buffer.from(await subtle.digest('SHA-256', bytes)).toString('base64url');

export async function readContent(root: string, path: string): Promise<FileContent> {
  const file = await inside(root, path);
  // The stamp comes first, so that a change during the read is seen as a change.
  const stats = await stat(file, { bigint: true }).catch(ifMissing);
  const known = { stamp: stampOf(stats), size: Number(stats?.size ?? 0) };
  if (stats && !stats.isFile()) throw new PaddockError('invalid', `${path} is not a regular file.`);
  if (known.size > LIMITS.pasteBytes) return { ...known, kind: 'too-large' };
  const bytes = stats && (await readFile(file).catch(ifMissing));
  if (!bytes) return { ...known, kind: 'missing' };
  if (bytes.includes(0) || !isUtf8(bytes)) return { ...known, kind: 'binary' };
  return { ...known, kind: 'text', text: bytes.toString(), version: await versionOf(bytes) };
}

/** Replaces a file all at once, keeping its mode, its owner and any link to it, unless it has changed since `version`. */
export async function writeContent(
  root: string,
  { path, bytes, version }: { path: string; bytes: Uint8Array; version: string | null },
) {
  const file = await inside(root, path);
  const changed = () =>
    new PaddockError('stale', `${path} has changed on disk since it was opened. Nothing was saved.`);
  const current = await readContent(root, path);
  if (current.kind === 'text' ? current.version !== version : current.kind !== 'missing' || version !== null)
    throw changed();

  const draft = join(dirname(file), `.paddock-${randomBytes(4).toString('hex')}`);
  const newVersion = await versionOf(bytes);
  try {
    const stats = lstatSync(file, { throwIfNoEntry: false });
    if (stats?.isSymbolicLink()) throw new Error('it is a link to a file that does not exist');
    if (stats) await access(file, constants.W_OK);
    else await mkdir(dirname(file), { recursive: true });
    await writeFile(draft, bytes, { flag: 'wx', flush: true, mode: stats ? 0o600 : 0o666 });
    if (stats) await chown(draft, stats.uid, stats.gid).then(() => chmod(draft, stats.mode));
    // Nothing may come between the last look and the rename.
    if (stampOf(statSync(file, { bigint: true, throwIfNoEntry: false })) !== current.stamp) throw changed();
    renameSync(draft, file);
    return { stamp: stampOf(statSync(file, { bigint: true })), version: newVersion };
  } catch (error) {
    await rm(draft, { force: true });
    throw error instanceof PaddockError
      ? error
      : new PaddockError('refused', `${path} was not saved: ${messageOf(error)}.`);
  }
}
