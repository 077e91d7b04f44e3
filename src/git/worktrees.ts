// Which directories are, or were, checkouts of a repository. Only git's word counts, now or as it was remembered.

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { mapFewAtOnce } from '../platform/concurrency.ts';
import { gitFolders, hasLinkedWorktrees } from '../platform/project.ts';
import type { Table } from '../platform/store.ts';
import { Git } from './git.ts';

/** `seenAt` is not stored again more often than this. */
const SEEN_MS = 60_000;

/** Starts the name of a checkout that exists only while a merge is worked out. It is never listed. */
export const MERGE_PREFIX = 'paddock-landing-';

/** Has git write a checkout's files on every core. */
export const IN_PARALLEL = ['-c', 'checkout.workers=0'];

export const ADD_WORKTREE = [...IN_PARALLEL, 'worktree', 'add', '-q'];

export interface Worktree {
  path: string;
  /** Null for a detached HEAD. */
  branch: string | null;
  /** The path of the main checkout, or of the repository itself if that is bare. */
  main: string;
  /** When it was last known to exist, in milliseconds since the epoch. */
  seenAt: number;
  removed: boolean;
  bare: boolean;
  /** Null before the first commit. */
  head: string | null;
  /** A task's clone, which git does not list. */
  clone?: true;
}

/** The main checkout first. Empty outside a repository. */
export async function listWorktrees(git: Git): Promise<Worktree[]> {
  const records = (await git.ask('worktree', 'list', '--porcelain', '-z'))?.split('\0\0').filter(Boolean) ?? [];
  const attribute = (record: string, name: string) => new RegExp(`(?:^|\0)${name}([^\0]*)`).exec(record)?.[1] ?? null;
  const paths = records.map((record) => attribute(record, 'worktree ') ?? '');
  // For a submodule git names its own folder, which knows where the checkout is.
  const [first = ''] = paths;
  const elsewhere =
    first && !existsSync(`${first}/.git`) && (await git.ask('config', '--file', `${first}/config`, 'core.worktree'));
  // On Windows git writes `/` for `\`.
  const main = resolve(first, elsewhere || '');
  return records.flatMap((record, index) => {
    const path = resolve((index > 0 && paths[index]) || main);
    if (path.includes(sep + MERGE_PREFIX)) return [];
    return {
      path,
      main,
      seenAt: Date.now(),
      branch: attribute(record, 'branch refs/heads/'),
      head: attribute(record, 'HEAD (?!0{40})'),
      bare: attribute(record, 'bare') !== null,
      removed: attribute(record, 'prunable') !== null || !existsSync(path),
    };
  });
}

/** The repository's folder for a linked worktree, found from its side, since the worktree may be gone. */
export function ownFolderOf(common: string, path: string): string | undefined {
  const parent = join(common, 'worktrees');
  const folders = existsSync(parent) ? readdirSync(parent).map((name) => join(parent, name)) : [];
  return folders.find((folder) => {
    const link = join(folder, 'gitdir');
    return existsSync(link) && dirname(resolve(folder, readFileSync(link, 'utf8').replace(/\n$/, ''))) === path;
  });
}

/** Remembers every linked worktree that it has seen, since git forgets one that is removed. */
export class Worktrees {
  readonly #known: Map<string, Worktree>;
  /** Made when it is first needed after a change. */
  #byPath: Map<string, Worktree[]> | undefined;

  constructor(
    private readonly table: Table<Worktree>,
    private readonly isSpare: (path: string) => boolean,
  ) {
    this.#known = new Map(table.all().map((worktree) => [idOf(worktree), worktree]));
  }

  /** The checkouts of the repository that holds a directory, the main one first, and removed ones too. */
  async of(cwd: string): Promise<Worktree[]> {
    const [main] = await this.listed(Git.at(cwd));
    return main ? [main, ...[...this.#known.values()].filter((worktree) => worktree.main === main.path)] : [];
  }

  /** Brings what is remembered of these projects' repositories up to date. Most have one checkout, and need no git. */
  async notice(projects: string[]): Promise<void> {
    const linked = new Set(
      [...this.#known.values()].flatMap(({ main, removed, clone }) => (removed || clone ? [] : main)),
    );
    const alone = (path: string) => {
      const common = gitFolders(path)?.common;
      return common !== undefined && !hasLinkedWorktrees(common) && !linked.has(path);
    };
    await mapFewAtOnce(
      projects.filter((path) => !alone(path)),
      (path) => this.listed(Git.at(path)),
    );
  }

  /** Those that git lists now, but for spares. */
  async listed(git: Git): Promise<Worktree[]> {
    const all = (await listWorktrees(git)).filter(({ path, branch }) => branch !== null || !this.isSpare(path));
    const ids = new Set(all.map(idOf));
    for (const worktree of all.slice(1)) this.#note(worktree);
    for (const [id, worktree] of this.#known) {
      if (worktree.main === all[0]?.path && !ids.has(id) && !worktree.clone) this.#note({ ...worktree, removed: true });
    }
    return all;
  }

  /** So that a task's conversations count as its project's. */
  noteClone(clone: Pick<Worktree, 'path' | 'main' | 'branch' | 'removed'>): void {
    this.#note({ ...clone, clone: true, seenAt: Date.now(), bare: false, head: null });
  }

  /** The linked worktree that a directory was in at some time, as far as is remembered. */
  around(directory: string, at: number): Worktree | undefined {
    // Something else may have come to stand where a removed one stood.
    const held = ({ path, removed, seenAt }: Worktree) => !removed || at <= seenAt || !existsSync(`${path}/.git`);
    this.#byPath ??= latestByPath([...this.#known.values()]);
    for (let folder = directory; ; folder = dirname(folder)) {
      const found = this.#byPath.get(folder)?.find(held);
      if (found || folder === dirname(folder)) return found;
    }
  }

  #note(now: Worktree): void {
    const before = this.#known.get(idOf(now));
    // A rebase detaches HEAD for a while.
    const worktree = {
      ...now,
      branch: now.branch ?? before?.branch ?? null,
      seenAt: (now.removed && before?.seenAt) || now.seenAt,
    };
    const same = before?.branch === worktree.branch && before.removed === worktree.removed;
    this.#known.set(idOf(worktree), worktree);
    this.#byPath = undefined;
    if (same && Math.floor(worktree.seenAt / SEEN_MS) === Math.floor(before.seenAt / SEEN_MS)) return;
    this.table.putOrRetry(idOf(worktree), worktree);
  }
}

function latestByPath(worktrees: Worktree[]): Map<string, Worktree[]> {
  const byPath = new Map<string, Worktree[]>();
  for (const worktree of worktrees.sort((a, b) => b.seenAt - a.seenAt))
    byPath.set(worktree.path, [...(byPath.get(worktree.path) ?? []), worktree]);
  return byPath;
}

const idOf = ({ main, path }: Worktree): string => JSON.stringify([main, path]);
