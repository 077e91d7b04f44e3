// What an `entry.json` holds. Any state but `kept` is a step of an operation, which a later server finishes.

import { basename, join } from 'node:path';
import { digestOf } from '../../git/changes.ts';
import { newId } from '../../platform/ids.ts';
import { isThere } from '../../platform/paths.ts';
import type { TrashEntry } from '../../protocol/checkout.ts';
import type { CheckoutRecord } from '../checkouts/records.ts';

interface Common extends Pick<TrashEntry, 'id' | 'path' | 'branch' | 'at'> {
  version: 2;
  /** The repository's own folder. */
  common: string;
}

interface RemovedFolder extends Common {
  state: 'removing' | 'kept' | 'restoring';
  leftOut: string[];
}

export interface TrashedTask {
  id: string;
  title: string;
  project: string;
}

export interface RemovedCheckout extends RemovedFolder {
  kind: 'checkout';
  /** Its name among the repository's worktrees. */
  name: string;
  head: string | null;
  deleteBranch: boolean;
  record: CheckoutRecord;
  /** The whole record of the task that it was the checkout of. */
  task?: TrashedTask | undefined;
}

export interface RemovedTask<Record = unknown> extends RemovedFolder {
  kind: 'task';
  task: TrashedTask;
  record: Record;
}

export interface Discard extends Common {
  kind: 'discard';
  /** `cut-short` is one that version 1 left unfinished, with no word of how far it had got. */
  state: 'taking' | 'refilling' | 'patching' | 'cut-short' | 'kept' | 'reapplying' | 'displacing' | 'restoring';
  files: string[];
  /** Those of them that had been deleted. The entry has the others as they were, unless it never got to them. */
  missing: string[];
  /** As `ls-files --stage` gave them, if the index was changed too. */
  index: string[] | null;
  /** While it is being undone: the id of the entry for what the files had become. */
  displacedTo?: string;
}

export type Entry = RemovedCheckout | RemovedTask | Discard;

type Version1 = { version: 1 } & (
  | (Omit<RemovedCheckout, 'version' | 'state'> & { state: 'removing' | 'removed' | 'restoring' })
  | (Omit<Discard, 'version' | 'state' | 'missing'> & { stamps: string[] })
);

export const newEntry = (id = newId(8)) => ({ version: 2, id, at: new Date().toISOString() }) as const;

/** Where a discard's entry has a file. Not under its own path, since one file may be the folder of another. */
export const placeOf = (file: string): string => join('files', digestOf(file), basename(file));

/** `folder` is the entry's own. */
export function upgraded(stored: Entry | Version1, folder: string): Entry {
  if (stored.version !== 1) return stored;
  if (stored.kind === 'checkout')
    return { ...stored, version: 2, state: stored.state === 'removed' ? 'kept' : stored.state };
  const { stamps, ...discard } = stored;
  // The stamps were written last.
  if (stamps.length === 0) return { ...discard, version: 2, state: 'cut-short', missing: [] };
  const missing = discard.files.filter((file) => !isThere(join(folder, placeOf(file))));
  return { ...discard, version: 2, state: 'kept', missing };
}
