import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Checkout, checkoutAt } from '../../git/checkout.ts';
import { gitsEnded, partOf } from '../../git/git.ts';
import { MERGE_PREFIX } from '../../git/worktrees.ts';
import { newPaneId, type Panes } from '../../panes/panes.ts';
import { deleteFolder } from '../../platform/delete.ts';
import type { Table } from '../../platform/store.ts';
import type { Feed } from '../../protocol/feed.ts';
import { sentences } from '../../protocol/text.ts';
import { PLAIN } from './combine.ts';

/** A place for a rebase or a check. It is recorded before it is made, so that a later server can clear it up. */
export interface Scratch {
  path: string;
  common: string;
  pane: string;
  /** For a check in a sandbox. */
  clone?: string | undefined;
}

/** Throwaway checkouts, apart from every checkout of the user's. */
export class Scratches {
  constructor(
    private readonly table: Table<Scratch>,
    private readonly panes: Panes,
    private readonly feed: Feed,
    private readonly folder: string,
  ) {}

  /** `clones` is the folder for a sandbox's. */
  reserve(common: string, clones?: string): Scratch {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const name = MERGE_PREFIX + randomBytes(4).toString('hex');
    const path = join(realpathSync.native(this.folder), name);
    const scratch = { path, common, pane: newPaneId(), clone: clones && join(clones, name) };
    this.table.put(path, scratch);
    return scratch;
  }

  async checkOut({ git }: Checkout, { path }: Scratch, commit: string): Promise<Checkout> {
    if (!existsSync(path))
      await git.run([...partOf(basename(path)), ...PLAIN, 'worktree', 'add', '-q', '--detach', '--', path, commit]);
    return checkoutAt(path, git.env);
  }

  /** Gives what could not be deleted. */
  async clear({ path, common, pane, clone }: Scratch, { keepsPane = false } = {}): Promise<string | null> {
    if (!keepsPane) await this.stopPane(pane);
    const folders = [path, join(common, 'worktrees', basename(path)), ...(clone ? [clone] : [])];
    const leftover = sentences(...(await Promise.all(folders.map(deleteFolder))));
    this.table.putOrRetry(path, null);
    if (leftover) this.feed.notify(path, leftover);
    return leftover;
  }

  /** Clears those that an earlier server left, but for the ones whose check goes on. */
  async recover(inUse: (scratch: Scratch) => 'all' | 'pane' | null): Promise<void> {
    for (const scratch of this.table.all().filter((scratch) => inUse(scratch) !== 'all')) {
      await gitsEnded(basename(scratch.path));
      await this.clear(scratch, { keepsPane: inUse(scratch) === 'pane' });
    }
  }

  stopPane(id: string): Promise<void> {
    const pane = this.panes.get(id);
    return this.panes.stop(pane ? [pane] : []);
  }
}
