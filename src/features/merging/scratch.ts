import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Checkout, checkoutAt } from '../../git/checkout.ts';
import { gitsEnded, partOf } from '../../git/git.ts';
import { ADD_WORKTREE, MERGE_PREFIX } from '../../git/worktrees.ts';
import { newPaneId, type Panes } from '../../panes/panes.ts';
import { crashPoint } from '../../platform/crash-point.ts';
import { deleteFolder } from '../../platform/delete.ts';
import type { Table } from '../../platform/store.ts';
import type { Feed } from '../../protocol/feed.ts';
import { sentences } from '../../protocol/text.ts';
import { PLAIN } from './combine.ts';
import { gitFolderOf, keptGitFolderOf, setAside, takeUp } from './kept-setup.ts';

/** A checkout that no merge has used for this long is not worth its room on the disk. */
const KEPT_MS = 7 * 24 * 3600_000;

const succeeds = (work: Promise<void>) =>
  work.then(
    () => true,
    () => false,
  );

/** A place for a rebase or a check. It is recorded before it is made, so that a later server can clear it up. */
export interface Scratch {
  path: string;
  common: string;
  pane: string;
  /** For a check in a sandbox. */
  clone?: string | undefined;
  /** For a checkout that may stay set up for the project's next check, with the `setupStamp` that it then has. */
  setup?: { project: string; stamp: string } | undefined;
  /** While it waits for that check. In milliseconds since the epoch. */
  keptAt?: number | undefined;
}

/** The checkouts that merges work in, apart from every checkout of the user's. */
export class Scratches {
  constructor(
    private readonly table: Table<Scratch>,
    private readonly panes: Panes,
    private readonly feed: Feed,
    private readonly folder: string,
  ) {}

  /** `clones` is the folder for a sandbox's. */
  reserve(common: string, { clones, setup }: { clones?: string; setup?: Scratch['setup'] } = {}): Scratch {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const name = MERGE_PREFIX + randomBytes(4).toString('hex');
    const path = join(realpathSync.native(this.folder), name);
    const scratch = { path, common, pane: newPaneId(), clone: clones && join(clones, name), setup };
    this.table.put(path, scratch);
    return scratch;
  }

  /** The project's kept checkout, brought to that commit, if it has one with that set-up. Any other of its is deleted. */
  async reuse({ git }: Checkout, project: string, stamp: string | undefined, commit: string): Promise<Scratch | null> {
    const kept = this.table.all().find(({ setup, keptAt }) => keptAt && setup?.project === project);
    if (!kept) return null;
    const scratch = { ...kept, pane: newPaneId(), keptAt: undefined };
    this.table.put(scratch.path, scratch);
    if (kept.setup?.stamp === stamp && (await succeeds(takeUp(git, scratch, commit)))) return scratch;
    void this.clear(scratch);
    return null;
  }

  /** Like `clear`, after a check that passed, but it keeps a checkout that can stay set up. */
  async release(scratch: Scratch): Promise<string | null> {
    await this.stopPane(scratch.pane);
    if (!scratch.setup || !(await succeeds(setAside(scratch)))) return this.clear(scratch);
    crashPoint('merge: set aside');
    this.table.putOrRetry(scratch.path, { ...scratch, keptAt: Date.now() });
    return null;
  }

  async checkOut({ git }: Checkout, { path }: Scratch, commit: string): Promise<Checkout> {
    if (!existsSync(path))
      await git.run([...partOf(basename(path)), ...PLAIN, ...ADD_WORKTREE, '--detach', '--', path, commit]);
    return checkoutAt(path, git.env);
  }

  /** Gives what could not be deleted. */
  async clear(scratch: Scratch, { keepsPane = false } = {}): Promise<string | null> {
    const { path, pane, clone } = scratch;
    if (!keepsPane) await this.stopPane(pane);
    const folders = [path, gitFolderOf(scratch), keptGitFolderOf(scratch), ...(clone ? [clone] : [])];
    const leftover = sentences(...(await Promise.all(folders.map(deleteFolder))));
    this.table.putOrRetry(path, null);
    if (leftover) this.feed.notify(path, leftover);
    return leftover;
  }

  /** Clears those that an earlier server left, but for the ones whose check goes on, and those that are kept. */
  async recover(inUse: (scratch: Scratch) => 'all' | 'pane' | null): Promise<void> {
    const isKept = ({ keptAt = 0 }: Scratch) => Date.now() - keptAt < KEPT_MS;
    for (const scratch of this.table.all().filter((scratch) => inUse(scratch) !== 'all' && !isKept(scratch))) {
      await gitsEnded(basename(scratch.path));
      await this.clear(scratch, { keepsPane: inUse(scratch) === 'pane' });
    }
  }

  stopPane(id: string): Promise<void> {
    const pane = this.panes.get(id);
    return this.panes.stop(pane ? [pane] : []);
  }
}
