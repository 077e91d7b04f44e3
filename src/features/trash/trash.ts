// Each entry is a folder with an `entry.json`, which is written before anything is moved there. A ref keeps the git
// objects that it needs from being collected.

import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Checkout } from '../../git/checkout.ts';
import { Git, joined } from '../../git/git.ts';
import { commitOf } from '../../git/snapshot.ts';
import { deleteFolder } from '../../platform/delete.ts';
import { isWithin } from '../../platform/paths.ts';
import { withTemporaryFolder } from '../../platform/temporary.ts';
import type { TrashEntry } from '../../protocol/checkout.ts';
import { messageOf, PaddockError } from '../../protocol/errors.ts';
import { type Ages, LONGEST_GAP_MS } from './ages.ts';
import { type Entry, type RemovedTask, upgraded } from './entry.ts';

const KEPT_MS = 14 * 86_400_000;
const SWEEP_MS = 6 * 3600_000;
const DOOMED = 'deleted-';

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
    /** Told what a sweep could not delete, or null. */
    private readonly report: (problem: string | null) => void,
    /** Deletes what is kept of a task outside its entry, just before that goes for good. */
    private readonly releaseTask: (entry: RemovedTask) => Promise<void>,
  ) {}

  /** Newest first. */
  get entries(): Entry[] {
    const entries = this.#names().flatMap((name) => (name.startsWith(DOOMED) ? [] : (this.#read(name) ?? [])));
    return entries.sort((a, b) => b.at.localeCompare(a.at));
  }

  find(id: string): Entry | undefined {
    return /^[0-9a-f]+$/.test(id) ? this.#read(id) : undefined;
  }

  get(id: string): Entry {
    const entry = this.find(id);
    if (!entry)
      throw new PaddockError('not-found', `There is nothing "${id}" in the trash. \`paddock trash\` lists what is.`);
    return entry;
  }

  /** The checkout last removed from around that directory. */
  holding(directory: string): Entry | undefined {
    return this.entries.find(({ kind, path }) => kind === 'checkout' && isWithin(path, directory) && !existsSync(path));
  }

  hasTask(id: string): boolean {
    return this.entries.some((entry) => entry.kind !== 'discard' && entry.task?.id === id);
  }

  reservedNames(): Set<string> {
    return new Set(
      this.entries.flatMap((entry) => (entry.kind === 'checkout' ? [entry.name, basename(entry.path)] : [])),
    );
  }

  path({ id }: Entry, ...inside: string[]): string {
    return join(this.root, id, ...inside);
  }

  save<Saved extends Entry>(entry: Saved): Saved {
    mkdirSync(this.path(entry), { recursive: true, mode: 0o700 });
    writeFileSync(this.path(entry, 'entry.new'), JSON.stringify(entry), { mode: 0o600, flush: true });
    renameSync(this.path(entry, 'entry.new'), this.path(entry, 'entry.json'));
    this.#sweepLater();
    return entry;
  }

  async describe(entry: Entry): Promise<TrashEntry> {
    const { id, kind, path, branch, at } = entry;
    const task = entry.kind === 'discard' ? undefined : entry.task;
    // It exits 1 if a folder cannot be entered, and still gives the rest.
    const used = await new Promise<string>((resolve) =>
      execFile('du', ['-sk', this.path(entry)], (_, output) => resolve(output)),
    );
    return {
      id,
      kind,
      path,
      branch,
      at,
      expiresAt: new Date(Date.now() + Math.max(0, KEPT_MS - this.ages.of(entry))).toISOString(),
      task: task ? { id: task.id, title: task.title, workspace: basename(task.project) } : null,
      files: entry.kind === 'discard' ? entry.files : [],
      leftOut: entry.kind === 'discard' ? [] : entry.leftOut,
      bytes: 1024 * (Number.parseInt(used, 10) || 0),
    };
  }

  /** Deletes an entry with all that it holds, for good. It gives what could not be deleted. */
  async empty(entry: Entry): Promise<string[]> {
    const kept = entry.kind === 'task' ? await this.releaseTask(entry).catch(messageOf) : undefined;
    return [kept, await this.forget(entry)].filter((leftover) => typeof leftover === 'string');
  }

  /** Deletes an entry's folder and its ref, as when it has been restored. */
  async forget(entry: Entry): Promise<string | null> {
    const doomed = join(this.root, DOOMED + entry.id);
    renameSync(this.path(entry), doomed);
    await Git.at(entry.common).ask('update-ref', '-d', refOf(entry));
    return deleteFolder(doomed);
  }

  /** Deletes what has expired, and what is left of earlier deletions. One that fails holds up no other. */
  async sweep(): Promise<void> {
    const leftovers: (string | null)[] = [];
    for (const name of this.#names())
      if (name.startsWith(DOOMED)) leftovers.push(await deleteFolder(join(this.root, name)));
    const { entries } = this;
    // The margin is what a jump of the clock can have added.
    const expired = Object.entries(this.ages.count(entries)).filter(([, age]) => age > KEPT_MS + LONGEST_GAP_MS);
    for (const [id] of expired) leftovers.push(await this.#expire(id).catch(messageOf));
    this.report(leftovers.filter(Boolean).join(' ') || null);
    if (this.#names().length > 0) this.#sweepLater();
  }

  async #expire(id: string): Promise<string | null> {
    const entry = this.find(id);
    if (entry?.state !== 'kept') return null;
    // If this fails, as when a cluster is out of reach, the next sweep tries again.
    if (entry.kind === 'task') await this.releaseTask(entry);
    return this.find(id)?.state === 'kept' ? this.forget(entry) : null;
  }

  #read(id: string): Entry | undefined {
    const file = join(this.root, id, 'entry.json');
    return existsSync(file) ? upgraded(JSON.parse(readFileSync(file, 'utf8')), join(this.root, id)) : undefined;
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
