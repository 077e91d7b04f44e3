// Removing a checkout moves its folder, and git's folder for it, to the trash. So it comes back with its index, its
// ignored files, its submodules and any rebase in progress.

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Panes } from '../../panes/panes.ts';
import { unused } from '../../platform/names.ts';
import { isWithin } from '../../platform/paths.ts';
import type { Environment } from '../../platform/programs.ts';
import type { TrashEntry } from '../../protocol/checkout.ts';
import type { Removal } from '../../protocol/contract/checkouts.ts';
import { messageOf, PaddockError } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import { baseOf, branchesOf, branchIn } from '../base.ts';
import { branchSetAside, checkoutAt, operationIn } from '../checkout.ts';
import { panesIn } from '../checkouts/authors.ts';
import { projectIn } from '../checkouts/isolation.ts';
import type { Place, Repositories } from '../checkouts/repositories.ts';
import type { Setups } from '../checkouts/setup.ts';
import { Git, LOCK_WAIT, lockHeld } from '../git.ts';
import type { CheckoutRecords } from '../records.ts';
import { listWorktrees } from '../worktrees.ts';
import { undoDiscard } from './discard.ts';
import { isThere, move, removeAll } from './move.ts';
import { filesAtStake, ownFolderOf, unmergedCommits } from './removal.ts';
import { keepObjects, newEntry, type RemovedCheckout, type Trash } from './trash.ts';

/** What a checkout may name besides HEAD: refs, which need not be files, and files of its own folder. */
const OTHER_HEADS = {
  refs: ['ORIG_HEAD', 'MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD', 'REBASE_HEAD', 'MERGE_AUTOSTASH'],
  files: ['rebase-merge/orig-head', 'rebase-merge/onto', 'rebase-merge/autostash'],
};

export interface RemoverParts {
  repositories: Repositories;
  records: CheckoutRecords;
  setups: Setups;
  trash: Trash;
  panes: Panes;
  feed: Feed;
}

type Target = Place & { path: string };
type Restored = { path: string; branch: string | null; notice: string | null };

const ownFolder = ({ common, name }: RemovedCheckout) => join(common, 'worktrees', name);

export class Remover {
  constructor(private readonly parts: RemoverParts) {}

  /** Finishes what an earlier server had begun. Call once its panes have been adopted. */
  async recover(): Promise<void> {
    const { trash, repositories, feed } = this.parts;
    for (const entry of trash.entries) {
      if (entry.kind === 'discard' || entry.state === 'removed') continue;
      const finish = () => (entry.state === 'removing' ? this.#moveOut(entry) : this.#moveBack(entry));
      await repositories.turns
        .take(entry.common, finish)
        .catch((error) =>
          feed.report(
            entry.id,
            `${entry.state === 'removing' ? 'Removing' : 'Restoring'} ${entry.path} was cut short, and could not be finished: ${messageOf(error)}. What has been moved is in ${trash.path(entry)}.`,
          ),
        );
    }
    await trash.sweep();
  }

  async inspect(target: Target): Promise<Removal> {
    return (await this.#inspect(target)).removal;
  }

  async remove(target: Target & { deleteBranch: boolean }): Promise<TrashEntry> {
    const { repositories, records, trash, panes } = this.parts;
    const { checkout, main } = await repositories.locate(target);
    const entry = await repositories.turns.take(checkout.common, async () => {
      const first = await this.#inspect(target);
      const lock = join(first.own, 'index.lock');
      for (let tries = 0; existsSync(lock); await sleep(LOCK_WAIT.everyMs))
        if (++tries === LOCK_WAIT.tries) throw lockHeld(lock);
      await panes.stop(panes.all.filter(({ id }) => first.removal.panes.some((pane) => pane.id === id)));
      // An agent may have worked on until it was stopped.
      const { removal, own, tips, head } = first.removal.panes.length > 0 ? await this.#inspect(target) : first;
      const { path, branch, rebuildable: leftOut } = removal;
      const entry: RemovedCheckout = {
        ...{
          ...newEntry(),
          kind: 'checkout',
          state: 'removing',
          path,
          branch,
          common: checkout.common,
          name: basename(own),
        },
        ...{ head, leftOut, deleteBranch: target.deleteBranch, record: { ...records.get(path), looked: undefined } },
      };
      const git = checkout.git.in(checkout.common);
      const ownGit = git.with({ GIT_DIR: own });
      const named = OTHER_HEADS.files
        .map((name) => join(own, name))
        .filter(existsSync)
        .map((file) => readFileSync(file, 'utf8').split('\n')[0] ?? '');
      const commits = await ownGit.commits([...OTHER_HEADS.refs, ...named]);
      const indexed = await ownGit.fields(['ls-files', '-z', '--stage']);
      await keepObjects({ git }, entry, [...tips, ...commits.filter((id) => id !== null)], indexed);
      trash.save(entry);
      await this.#moveOut(entry).catch(async (error) => {
        if (!isThere(trash.path(entry, 'files')) && isThere(path)) await trash.delete(entry);
        throw new PaddockError('refused', `${path} could not be moved to the trash: ${messageOf(error)}`);
      });
      return entry;
    });
    await repositories.refresh({ ...target, checkout: main.path }, () => false).catch(() => {});
    return trash.describe(entry);
  }

  async restore(id: string, env: Environment | undefined): Promise<Restored> {
    const { trash, repositories } = this.parts;
    const restored = await repositories.turns.take(trash.get(id).common, async (): Promise<Restored> => {
      const entry = trash.get(id);
      if (entry.kind === 'checkout') return this.#restore(entry);
      if (!existsSync(join(entry.path, '.git')))
        throw new PaddockError('refused', `${entry.path} is gone. Restore that checkout first.`);
      const displaced = await undoDiscard(trash, await repositories.checkout({ checkout: entry.path, env }), entry);
      const notice =
        displaced && `The files had changed since. What they had become is now in the trash, as ${displaced.id}.`;
      return { path: entry.path, branch: entry.branch, notice };
    });
    if (existsSync(restored.path))
      await repositories.refresh({ checkout: restored.path, env }, (path) => path === restored.path);
    return restored;
  }

  async #inspect({ path, ...place }: Target) {
    const { repositories, records, setups, panes } = this.parts;
    const located = await repositories.locate(place);
    const { all, main, checkout } = located;
    const worktree = all.find((other) => other.path === path);
    const own = worktree && worktree !== main && ownFolderOf(checkout.common, path);
    if (!own)
      throw new PaddockError(
        'refused',
        worktree === main ? 'The main checkout cannot be removed.' : `${path} is not a checkout of this repository.`,
      );
    if (existsSync(join(own, 'locked')))
      throw new PaddockError('refused', `${path} is locked. \`git worktree unlock\` lifts that.`);
    const inner = all.find((other) => other !== worktree && !other.removed && isWithin(path, other.path));
    if (inner) throw new PaddockError('refused', `${path} holds another checkout, ${inner.path}. Remove that first.`);
    if (worktree.removed && existsSync(path))
      throw new PaddockError(
        'refused',
        `${path} is no longer linked to this repository. \`git worktree repair\` may mend that.`,
      );

    const git = checkout.git.in(checkout.common);
    const branch = worktree.branch ?? branchSetAside({ own });
    const record = records.get(path);
    const base = await baseOf(git, worktree, main, record);
    const tips = [worktree.head, branch && (await git.commit(`refs/heads/${branch}`))].filter(
      (id): id is string => !!id,
    );
    const merged = [base?.commit ?? main.head, record.landed].filter((id): id is string => !!id);
    const { rebuildable = [] } = setups.inForce(projectIn(located, place.checkout).project);
    const none = { uncommitted: [], untracked: [], ignored: [], rebuildable: [] };
    const removal: Removal = {
      ...{ path, branch, operation: await operationIn({ git, own }) },
      ...(worktree.removed ? none : await filesAtStake(checkoutAt(path, git.env), rebuildable)),
      unmerged: await unmergedCommits(git, tips, merged),
      panes: panesIn(panes, path, all)
        .filter(({ running }) => running)
        .map(({ id, record }) => ({ id, name: record.name })),
    };
    return { removal, own, tips, head: tips.at(-1) ?? null };
  }

  async #moveOut(entry: RemovedCheckout): Promise<void> {
    const { trash, records } = this.parts;
    const { id, path, branch, head } = entry;
    // Once git's folder has gone, whatever is at the path is someone else's.
    if (!isThere(trash.path(entry, 'git'))) await move(path, trash.path(entry, 'files'), id);
    await move(ownFolder(entry), trash.path(entry, 'git'), id);
    for (const folder of entry.leftOut) await removeAll(trash.path(entry, 'files', folder));
    if (entry.deleteBranch && branch && head)
      await Git.at(entry.common).ask('update-ref', '-d', `refs/heads/${branch}`, head);
    records.forget(path);
    trash.save({ ...entry, state: 'removed' });
  }

  async #restore(removed: RemovedCheckout): Promise<Restored> {
    const { trash } = this.parts;
    const { common, head } = removed;
    if (!existsSync(common))
      throw new PaddockError(
        'refused',
        `Its repository, ${common}, is gone. Its files are in ${trash.path(removed, 'files')}.`,
      );
    if (removed.state !== 'removed')
      throw new PaddockError(
        'refused',
        `An earlier move of it was cut short. Its files are in ${trash.path(removed)}.`,
      );
    const git = Git.at(common);
    const worktrees = await listWorktrees(git);
    const path = unused(
      removed.path,
      (other) => isThere(other) || worktrees.some((worktree) => worktree.path === other),
    );
    const name = unused(removed.name, (other) => isThere(join(common, 'worktrees', other)));
    if ((path !== removed.path || name !== removed.name) && existsSync(trash.path(removed, 'git', 'modules')))
      throw new PaddockError(
        'refused',
        `Its submodules need its old place, which is taken. Free ${removed.path} and ${ownFolder(removed)} first.`,
      );

    let { branch } = removed;
    if (branch && head) {
      const tip = await git.commit(`refs/heads/${branch}`);
      // Its files and its index belong to that commit.
      if ((tip && tip !== head) || worktrees.some((worktree) => branchIn(worktree) === branch)) {
        const taken = await branchesOf(git, ['heads']);
        branch = unused(`${branch}-restored`, (other) => taken.includes(other));
      }
      if (branch !== removed.branch || !tip) await git.look(['update-ref', `refs/heads/${branch}`, head, '']);
    }
    const entry: RemovedCheckout = { ...removed, state: 'restoring', path, name, branch };
    trash.save(entry);
    await this.#moveBack(entry);
    const notices = [
      branch !== removed.branch && `${removed.branch} has moved on or is in use, so it is on the new branch ${branch}.`,
      path !== removed.path && `Its old place is taken, so it is in ${path}.`,
      removed.leftOut.length > 0 && `Left out, and to be built again: ${removed.leftOut.join(', ')}.`,
    ];
    return { path, branch, notice: notices.filter(Boolean).join(' ') || null };
  }

  async #moveBack(entry: RemovedCheckout): Promise<void> {
    const { trash, records } = this.parts;
    const { id, path, branch, record } = entry;
    const [files, own] = [trash.path(entry, 'files'), trash.path(entry, 'git')];
    if (isThere(files)) writeFileSync(join(files, '.git'), `gitdir: ${ownFolder(entry)}\n`);
    if (isThere(own)) {
      writeFileSync(join(own, 'gitdir'), `${path}/.git\n`);
      for (const file of ['rebase-merge/head-name', 'rebase-apply/head-name']
        .map((name) => join(own, name))
        .filter(existsSync))
        writeFileSync(
          file,
          readFileSync(file, 'utf8').replace(/refs\/heads\/.*/, () => `refs/heads/${branch}`),
        );
    }
    await move(files, path, id);
    await move(own, ownFolder(entry), id);
    if (isThere(files) || isThere(own)) throw new Error(`something else is now at ${path}`);
    const git = Git.at(entry.common).with({ GIT_DIR: ownFolder(entry) });
    const head = await git.ask('symbolic-ref', '-q', 'HEAD');
    if (branch && head && head !== `refs/heads/${branch}`)
      await git.look(['symbolic-ref', 'HEAD', `refs/heads/${branch}`]);
    const { ports, ...rest } = record;
    const portsAreFree = !records.all().some((other) => other.ports?.first === ports?.first);
    records.update(path, {
      ...rest,
      ...(ports && portsAreFree && { ports }),
      ...(record.base && { base: { ...record.base, of: branch } }),
    });
    await trash.delete(entry);
  }
}
