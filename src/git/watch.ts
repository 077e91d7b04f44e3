// Notices changes to checkouts, so that git runs only after one. It watches only while someone keeps asking.

import { EventEmitter } from 'node:events';
import { existsSync, type FSWatcher, readdirSync, statSync, watch } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { SYSTEM } from '../platform/system.ts';
import { hasCode } from '../protocol/errors.ts';
import type { Checkout } from './checkout.ts';
import { asText } from './git.ts';

/** How long a watch outlives the last question. */
const LEASE_MS = 30_000;

/** Where its folders cannot all be watched, or not surely, a checkout is taken to change this often. */
const BLIND_MS = 15_000;

const IN_GIT_FOLDER = /^(index|HEAD|packed-refs|worktrees|rebase-\w+|\w+_HEAD|BISECT_LOG)$/;

let lastRevision = Date.now();
let watchedFolders = 0;

function foldersUnder(folder: string): string[] {
  try {
    const inside = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
    return [folder, ...inside.flatMap(({ name }) => foldersUnder(join(folder, name)))];
  } catch {
    return [];
  }
}

/** One checkout's folders, but not those that git ignores, and the files of git's that say where it stands. */
class Watch {
  revision = ++lastRevision;
  readonly lease: NodeJS.Timeout;
  readonly #watchers = new Map<string, { watcher: FSWatcher; inode: string }>();
  /** Whether folders may have come or gone. */
  #outdated = true;
  #ready: Promise<void> = Promise.resolve();
  #blind: NodeJS.Timeout | undefined;
  #closed = false;
  #untracked = false;

  constructor(
    private readonly checkout: Checkout,
    private readonly stirred: () => void,
    expired: () => void,
  ) {
    this.lease = setTimeout(expired, LEASE_MS);
    if (SYSTEM.watchesMiss) this.#blind = setInterval(() => this.#stir(), BLIND_MS);
  }

  /** Once this resolves, any later change raises the revision. */
  ready(untracked: boolean): Promise<void> {
    this.#outdated ||= untracked && !this.#untracked;
    this.#untracked ||= untracked;
    if (this.#outdated) this.#ready = this.#ready.then(() => this.#update());
    this.#outdated = false;
    return this.#ready;
  }

  close(): void {
    this.#closed = true;
    clearInterval(this.#blind);
    for (const folder of this.#watchers.keys()) this.#unwatch(folder);
  }

  #stir(): void {
    this.revision = ++lastRevision;
    this.stirred();
  }

  async #update(): Promise<void> {
    const { git, path, own, common } = this.checkout;
    const list = (...args: string[]) => git.fields(args).catch(() => []);
    const others = ['ls-files', '-z', '--others', '--exclude-standard'];
    // Asking for folders, and not for every file, keeps this quick in a large repository.
    const lists = await Promise.all([
      list('ls-tree', '-r', '-d', '-z', '--name-only', 'HEAD').then((folders) => folders.map((folder) => `${folder}/`)),
      git.fields(['diff-index', '-z', '--cached', '--name-only', 'HEAD', '--']).catch(() => list('ls-files', '-z')),
      ...(this.#untracked ? [list(...others), list(...others, '--directory')] : []),
    ]);
    const relative = new Set(['.']);
    for (const file of lists.flat()) {
      for (let folder = dirname(`${file}x`); !relative.has(folder); folder = dirname(folder)) relative.add(folder);
    }
    const ofGit = [own, common];
    const ofRefs = ['refs/heads', 'refs/remotes', 'reftable'].flatMap((name) => foldersUnder(join(common, name)));
    ofRefs.push(...foldersUnder(join(own, 'reftable')));
    const wanted = new Set([...ofGit, ...ofRefs, ...[...relative].map((folder) => join(path, asText(folder)))]);
    for (const folder of this.#watchers.keys()) if (!wanted.has(folder)) this.#unwatch(folder);
    for (const [index, folder] of [...wanted].entries()) {
      if (index % 100 === 99) await nextTurn();
      if (!this.#closed) this.#watch(folder, ofGit.includes(folder) ? IN_GIT_FOLDER : null);
    }
  }

  #watch(folder: string, only: RegExp | null): void {
    try {
      const { ino, birthtimeMs } = statSync(folder);
      // A folder that is made again may get the same inode.
      const inode = `${ino} ${birthtimeMs}`;
      if (this.#watchers.get(folder)?.inode === inode) return;
      this.#unwatch(folder);
      if (watchedFolders >= SYSTEM.mostWatchedFolders) throw new Error('too many');
      const watcher = watch(folder, (event, name) => {
        if (only && !only.test(name ?? '')) return;
        const path = join(folder, name ?? '');
        this.#outdated ||=
          name === '.gitignore' || (name === 'index' && !!only) || (event === 'rename' && existsSync(`${path}/`));
        this.#stir();
      });
      this.#watchers.set(folder, { watcher: watcher.on('error', () => {}), inode });
      watchedFolders++;
    } catch (error) {
      if (!hasCode(error, 'ENOENT', 'ENOTDIR', 'EACCES')) this.#blind ??= setInterval(() => this.#stir(), BLIND_MS);
    }
  }

  #unwatch(folder: string): void {
    this.#watchers.get(folder)?.watcher.close();
    if (this.#watchers.delete(folder)) watchedFolders--;
  }
}

/** `changed` gives the checkout's path. */
export class Watches extends EventEmitter<{ changed: [path: string]; expired: [path: string] }> {
  static readonly RENEW_MS = LEASE_MS / 2;
  readonly #watches = new Map<string, Watch>();

  constructor() {
    super();
    this.setMaxListeners(0);
  }

  /** A number that changes whenever the checkout may have. Folders with nothing tracked count only with `untracked`. */
  async revision(checkout: Checkout, { untracked }: { untracked: boolean }): Promise<number> {
    const { path } = checkout;
    const expired = () => {
      this.#watches.get(path)?.close();
      this.#watches.delete(path);
      this.emit('expired', path);
    };
    const watch = this.#watches.get(path) ?? new Watch(checkout, () => this.emit('changed', path), expired);
    this.#watches.set(path, watch);
    watch.lease.refresh();
    await watch.ready(untracked);
    return watch.revision;
  }
}
