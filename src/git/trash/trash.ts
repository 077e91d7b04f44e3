// Each entry is a folder with an `entry.json`, which is written before anything is moved there. A ref keeps the git
// objects that it needs from being collected.

import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isWithin } from '../../platform/paths.ts';
import type { TrashEntry } from '../../protocol/checkout.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { Checkout } from '../checkout.ts';
import { Git, joined, withTemporaryFolder } from '../git.ts';
import type { CheckoutRecord } from '../records.ts';
import { commitOf } from '../snapshot.ts';
import { type Ages, LONGEST_GAP_MS } from './ages.ts';
import { removeAll } from './move.ts';

const KEPT_MS = 14 * 86_400_000;
const SWEEP_MS = 6 * 3600_000;
const DOOMED = 'deleted-';

interface Common extends Pick<TrashEntry, 'id' | 'path' | 'branch' | 'at'> {
  version: 1;
  /** The repository's own folder. */
  common: string;
}

export interface RemovedCheckout extends Common {
  kind: 'checkout';
  /** A later server finishes either of the moves. */
  state: 'removing' | 'removed' | 'restoring';
  /** Its name among the repository's worktrees. */
  name: string;
  head: string | null;
  leftOut: string[];
  deleteBranch: boolean;
  record: CheckoutRecord;
}

export interface Discard extends Common {
  kind: 'discard';
  /** Each path's file is in the entry's `files` folder, if it had one. */
  files: string[];
  /** As `ls-files --stage` gave them, if the index was changed too. */
  index: string[] | null;
  /** Each file's stamp after the discard, by which an undo knows of later work. */
  stamps: string[];
}

export type Entry = RemovedCheckout | Discard;

export const newEntry = () =>
  ({ version: 1, id: randomBytes(4).toString('hex'), at: new Date().toISOString() }) as const;

const refOf = ({ id }: Entry) => `refs/paddock/trash/${id}`;

/** `indexed` are lines of `ls-files --stage`. */
export async function keepObjects(
  { git }: Pick<Checkout, 'git'>,
  entry: Entry,
  commits: string[],
  indexed: string[],
): Promise<void> {
  const tree = await withTemporaryFolder(async (folder) => {
    const own = git.with({ GIT_INDEX_FILE: join(folder, 'index') });
    // A tree cannot hold the stages of a conflict, so each stage gets a folder.
    const input = joined(indexed.map((line) => line.replace(/ (\d)\t/, ' 0\t$1/')));
    await own.look(['update-index', '--replace', '-z', '--index-info'], { input });
    return own.text(['write-tree', '--missing-ok']);
  });
  await git.look(['update-ref', refOf(entry), await commitOf(git, tree, [...new Set(commits)])]);
}

export class Trash {
  #sweeping: NodeJS.Timeout | undefined;

  constructor(
    private readonly root: string,
    private readonly ages: Ages,
  ) {}

  /** Newest first. */
  get entries(): Entry[] {
    const entries = this.#names().flatMap((name): Entry[] => {
      const file = join(this.root, name, 'entry.json');
      return !name.startsWith(DOOMED) && existsSync(file) ? [JSON.parse(readFileSync(file, 'utf8'))] : [];
    });
    return entries.sort((a, b) => b.at.localeCompare(a.at));
  }

  get(id: string): Entry {
    const entry = this.entries.find((other) => other.id === id);
    if (!entry)
      throw new PaddockError('not-found', `There is nothing "${id}" in the trash. \`paddock trash\` lists what is.`);
    return entry;
  }

  /** The checkout last removed from around that directory. */
  holding(directory: string): Entry | undefined {
    return this.entries.find(({ kind, path }) => kind === 'checkout' && isWithin(path, directory) && !existsSync(path));
  }

  reservedNames(): Set<string> {
    return new Set(
      this.entries.flatMap((entry) => (entry.kind === 'checkout' ? [entry.name, basename(entry.path)] : [])),
    );
  }

  path({ id }: Entry, ...inside: string[]): string {
    return join(this.root, id, ...inside);
  }

  save(entry: Entry): void {
    mkdirSync(this.path(entry), { recursive: true, mode: 0o700 });
    writeFileSync(this.path(entry, 'entry.new'), JSON.stringify(entry), { mode: 0o600, flush: true });
    renameSync(this.path(entry, 'entry.new'), this.path(entry, 'entry.json'));
    this.#sweepLater();
  }

  async describe(entry: Entry): Promise<TrashEntry> {
    const { id, kind, path, branch, at } = entry;
    // It exits 1 if a folder cannot be entered, and still gives the rest.
    const used = await new Promise<string>((resolve) =>
      execFile('du', ['-sk', this.path(entry)], (_, output) => resolve(output)),
    );
    return {
      ...{
        id,
        kind,
        path,
        branch,
        at,
        expiresAt: new Date(Date.now() + Math.max(0, KEPT_MS - this.ages.of(entry))).toISOString(),
      },
      ...(entry.kind === 'checkout' ? { files: [], leftOut: entry.leftOut } : { files: entry.files, leftOut: [] }),
      bytes: 1024 * (Number.parseInt(used, 10) || 0),
    };
  }

  /** For good. */
  async delete(entry: Entry): Promise<void> {
    const doomed = join(this.root, DOOMED + entry.id);
    renameSync(this.path(entry), doomed);
    await Git.at(entry.common).ask('update-ref', '-d', refOf(entry));
    await removeAll(doomed);
  }

  /** Deletes what has expired, and what a crash left half deleted. */
  async sweep(): Promise<void> {
    for (const name of this.#names()) if (name.startsWith(DOOMED)) await removeAll(join(this.root, name));
    const { entries } = this;
    const ages = this.ages.count(entries);
    for (const entry of entries) {
      const settled = entry.kind === 'discard' || entry.state === 'removed';
      // The margin is what a jump of the clock can have added.
      if (settled && (ages[entry.id] ?? 0) > KEPT_MS + LONGEST_GAP_MS) await this.delete(entry);
      else this.#sweepLater();
    }
  }

  #names(): string[] {
    return existsSync(this.root) ? readdirSync(this.root) : [];
  }

  #sweepLater(): void {
    this.#sweeping ??= setTimeout(() => {
      this.#sweeping = undefined;
      void this.sweep();
    }, SWEEP_MS);
  }
}
