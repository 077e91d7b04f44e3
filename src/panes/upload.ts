import { mkdtemp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { quote } from 'shlex';
import { PaddockError } from '../protocol/errors.ts';
import type { Caller } from './control.ts';
import { pasteInto } from './input.ts';
import type { Pane } from './pane.ts';

/** Gives its path, which is in a new private folder inside that one. */
export async function saveUpload(
  folder: string,
  { name, bytes }: { name: string; bytes: Uint8Array },
): Promise<string> {
  const plainName =
    name
      .replace(/[^\p{L}\p{N}._-]+/gu, '_')
      .replace(/^[.-]*/, '')
      .slice(-60) || 'file';
  const path = join(await mkdtemp(join(folder, 'upload-')), plainName);
  await writeFile(path, bytes, { mode: 0o600 });
  return path;
}

/** Saves a pasted or dropped file among the pane's own, and pastes its path without submitting it. */
export async function upload(pane: Pane, caller: Caller, { name, bytes }: { name: string; bytes: Uint8Array }) {
  pane.control.use(caller);
  if (pane.record.plainHost)
    throw new PaddockError(
      'refused',
      `Paddock keeps no files on ${pane.record.plainHost}, a plain host. Copy it with scp.`,
    );
  if (!pane.folder)
    throw new PaddockError('refused', 'A private pane has nowhere off the disk to keep a file on this system.');
  const path = await saveUpload(pane.folder, { name, bytes });
  pasteInto(pane, caller, Buffer.from(`${quote(path)} `));
  return { path };
}
