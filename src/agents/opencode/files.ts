// Before version 1.2, OpenCode kept each session, message and part in a JSON file under `storage`. An upgrade copies them
// into its database, and leaves the files.

import { basename, join } from 'node:path';
import type { Disk, Log } from '../logs/reader.ts';
import { number, text } from '../signals/payload.ts';

/** Their names sort in the order in which they were made. */
const filesIn = (folder: string, disk: Disk) => disk.files(folder, /\.json$/, 0).sort();

/** The sessions that were never copied, each in the shape of a row of the database. */
export function sessionFiles(storage: string, copied: Log[], disk: Disk): { path: string; session: unknown }[] {
  const ids = new Set(copied.map(({ about }) => about?.id));
  return disk.files(join(storage, 'session'), /^ses_.*\.json$/, 1).flatMap((path) => {
    const id = basename(path, '.json');
    if (ids.has(id)) return [];
    const saved = disk.json(path);
    const session = {
      id,
      parent_id: text(saved, 'parentID'),
      directory: text(saved, 'directory'),
      title: text(saved, 'title'),
      time_updated: number(saved, 'time.updated'),
    };
    return { path, session };
  });
}

/** A session's messages with their parts, up to what /undo has taken back. */
export function* messagesInFiles(session: unknown, path: string, disk: Disk): Generator<unknown> {
  const storage = join(path, '..', '..', '..');
  const undone = text(session, 'revert.messageID');
  for (const file of filesIn(join(storage, 'message', basename(path, '.json')), disk)) {
    const id = basename(file, '.json');
    if (undone && id >= undone) return;
    const parts = filesIn(join(storage, 'part', id), disk).map((part) => disk.json(part));
    yield { ...(disk.json(file) as object), parts };
  }
}
