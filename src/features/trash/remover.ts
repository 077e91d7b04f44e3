// Removing a checkout moves its folder, and git's folder for it, to the trash. So it comes back with its index, its
// ignored files, its submodules and any rebase in progress.

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { baseOf, branchesOf, branchIn, resolveBase } from '../../git/base.ts';
import { branchSetAside, checkoutAt, operationIn } from '../../git/checkout.ts';
import { Git, LOCK_WAIT, lockHeld } from '../../git/git.ts';
import { keepSubmoduleCommits } from '../../git/submodule-commits.ts';
import { commitsIn, unmergedOf } from '../../git/unmerged.ts';
import { listWorktrees, ownFolderOf } from '../../git/worktrees.ts';
import type { Panes } from '../../panes/panes.ts';
import { mapFewAtOnce } from '../../platform/concurrency.ts';
import { crashPoint } from '../../platform/crash-point.ts';
import { unused } from '../../platform/names.ts';
import { isThere, isWithin } from '../../platform/paths.ts';
import { gitFolders, hasLinkedWorktrees } from '../../platform/project.ts';
import type { Removal, Removed, Restored } from '../../protocol/contract/checkouts.ts';
import { messageOf, PaddockError } from '../../protocol/errors.ts';
import { listed, sentences } from '../../protocol/text.ts';
import { panesIn } from '../checkouts/occupants.ts';
import type { CheckoutRecords } from '../checkouts/records.ts';
import { type CheckoutRef, projectIn, type Repositories, submoduleHomes } from '../checkouts/repositories.ts';
import type { Setups } from '../checkouts/setup.ts';
import type { TrashedTask } from './entry.ts';
import { newEntry, type RemovedCheckout } from './entry.ts';
import { move } from './move.ts';
import { deleteRebuildable, filesAtStake } from './removal.ts';
import { keepObjects, type Trash } from './trash.ts';

/** What a checkout may name besides HEAD: refs, which need not be files, and files of its own folder. */
const OTHER_HEADS = {
  refs: ['ORIG_HEAD', 'MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD', 'REBASE_HEAD', 'MERGE_AUTOSTASH'],
  files: ['rebase-merge/orig-head', 'rebase-merge/onto', 'rebase-merge/autostash'],
};

const MOST_VISITED = 200;

/** The tasks that worktrees belong to. */
export interface WorktreeOwners {
  ownerOf(path: string): TrashedTask | undefined;
  forget(id: string): void;
  bringBack(owner: TrashedTask, path: string, branch: string | null): void;
}

type Target = CheckoutRef & { path: string };

const ownFolder = ({ common, name }: RemovedCheckout) => join(common, 'worktrees', name);

export class Remover {
  constructor(
    private readonly repositories: Repositories,
    private readonly records: CheckoutRecords,
    private readonly setups: Setups,
    private readonly trash: Trash,
    private readonly panes: Panes,
    private readonly tasks: WorktreeOwners,
  ) {}

  /** Finishes a removal or a restore that was cut short. Call under its repository's lock. */
  async finish(entry: RemovedCheckout): Promise<void> {
    if (entry.state === 'removing') await this.#moveOut(entry);
    if (entry.state === 'restoring') await this.#moveBack(entry);
  }

  /** Whether the repository has a linked worktree there, be its folder gone. */
  knows(main: string, path: string): boolean {
    const common = gitFolders(main)?.common ?? main;
    return hasLinkedWorktrees(common) && ownFolderOf(common, path) !== undefined;
  }

  async inspect(target: Target): Promise<Removal> {
    return (await this.#inspect(target)).removal;
  }

  /** `keepsTask` is for a worktree that is to be made again. */
  async remove(target: Target & { deleteBranch: boolean; keepsTask?: boolean }): Promise<Removed> {
    const { repositories, records, trash, panes } = this;
    const { checkout, main } = await repositories.locate(target);
    const { entry, leftovers, loose } = await repositories.locks.hold(checkout.common, async () => {
      const first = await this.#inspect(target);
      const lock = join(first.own, 'index.lock');
      for (let tries = 0; existsSync(lock); await sleep(LOCK_WAIT.everyMs))
        if (++tries === LOCK_WAIT.tries) throw lockHeld(lock);
      await panes.stop(panes.all.filter(({ id }) => first.removal.panes.some((pane) => pane.id === id)));
      // An agent may have worked on until it was stopped.
      const { removal, own, tips, head, homes, against } =
        first.removal.panes.length > 0 ? await this.#inspect(target) : first;
      const { path, branch, rebuildable: leftOut } = removal;
      const entry: RemovedCheckout = {
        ...newEntry(),
        kind: 'checkout',
        state: 'removing',
        path,
        branch,
        common: checkout.common,
        name: basename(own),
        head,
        leftOut,
        deleteBranch: target.deleteBranch,
        record: { ...records.get(path), looked: undefined },
        task: target.keepsTask ? undefined : this.tasks.ownerOf(path),
      };
      const git = checkout.git.in(checkout.common);
      const ownGit = git.with({ GIT_DIR: own });
      const named = OTHER_HEADS.files
        .map((name) => join(own, name))
        .filter(existsSync)
        .flatMap((file) => readFileSync(file, 'utf8').split('\n', 1));
      const commits = await ownGit.commits([...OTHER_HEADS.refs, ...named]);
      // Git looks after the commits in a checkout's reflog only while it knows that checkout.
      const visited = await ownGit.ask('rev-list', '--walk-reflogs', `--max-count=${MOST_VISITED}`, 'HEAD', '--');
      const indexed = await ownGit.fields(['ls-files', '-z', '--stage']);
      const needed = [...tips, ...commits.filter((id) => id !== null), ...(visited?.match(/\w+/g) ?? [])];
      for (const home of homes)
        await keepSubmoduleCommits(home, path, against ? [...tips, `^${against.commit}`] : tips);
      await keepObjects({ git }, entry, needed, indexed);
      trash.save(entry);
      crashPoint('remove checkout: recorded');
      const leftovers = await this.#moveOut(entry).catch(async (error) => {
        if (!isThere(trash.path(entry, 'files')) && isThere(path)) await trash.forget(entry);
        throw new PaddockError('refused', `${path} could not be moved to the trash: ${messageOf(error)}`);
      });
      return { entry, leftovers, loose: [...removal.uncommitted, ...removal.untracked] };
    });
    await repositories.refresh({ ...target, checkout: main.path }, () => false).catch(() => {});
    return {
      ...(await trash.describe(entry)),
      notice: sentences(
        loose.length > 0 && `Its uncommitted changes are in the trash: ${listed(loose)}.`,
        ...leftovers,
      ),
    };
  }

  async #inspect({ path, ...place }: Target) {
    const { repositories, records, setups, panes } = this;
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
        `${path} is no longer linked to this repository. \`git worktree repair\` may fix that.`,
      );

    const git = checkout.git.in(checkout.common);
    const branch = worktree.branch ?? branchSetAside({ own });
    const record = records.get(path);
    const base = await baseOf(git, worktree, main, record);
    const tips = [worktree.head, branch && (await git.commit(`refs/heads/${branch}`))].filter(
      (id): id is string => !!id,
    );
    const against = base ?? (main.head ? await resolveBase(git, main.head) : null);
    const unmerged = await mapFewAtOnce([...new Set(tips)], async (tip) =>
      commitsIn(git, against ? (await unmergedOf({ ...checkout, git }, against, tip)).range : [tip]),
    );
    const { rebuildable = [] } = setups.inForce(projectIn(located, place.checkout).project);
    const none = { uncommitted: [], untracked: [], ignored: [], rebuildable: [] };
    const removal: Removal = {
      path,
      branch,
      operation: await operationIn({ git, own }),
      ...(worktree.removed ? none : await filesAtStake(checkoutAt(path, git.env), rebuildable)),
      unmerged: [...new Map(unmerged.flat().map((commit) => [commit.id, commit])).values()],
      panes: panesIn(panes, path, all)
        .filter(({ running }) => running)
        .map(({ info: { id, name, label } }) => ({ id, name, label })),
    };
    return { removal, own, tips, head: tips.at(-1) ?? null, homes: submoduleHomes(located, base?.name), against };
  }

  /** Gives what could not be deleted. */
  async #moveOut(entry: RemovedCheckout): Promise<string[]> {
    const { trash, records } = this;
    const { id, path, branch, head } = entry;
    const [files, own] = [trash.path(entry, 'files'), trash.path(entry, 'git')];
    // Once git's folder has gone, whatever is at the path is someone else's.
    const leftovers = isThere(own) ? [] : [await move(path, files, id)];
    crashPoint('remove checkout: files moved');
    leftovers.push(await move(ownFolder(entry), own, id), ...(await deleteRebuildable(files, entry.leftOut)));
    crashPoint('remove checkout: git moved');
    if (entry.deleteBranch && branch && head)
      await Git.at(entry.common).ask('update-ref', '-d', `refs/heads/${branch}`, head);
    records.forget(path);
    if (entry.task) this.tasks.forget(entry.task.id);
    trash.save({ ...entry, state: 'kept' });
    return leftovers.filter((leftover) => leftover !== null);
  }

  /** Call under its repository's lock. */
  async restore(removed: RemovedCheckout): Promise<Restored> {
    const { trash } = this;
    const { common, head } = removed;
    if (!existsSync(common))
      throw new PaddockError(
        'refused',
        `Its repository, ${common}, is gone. Its files are in ${trash.path(removed, 'files')}.`,
      );
    await this.finish(removed);
    if (removed.state === 'restoring') return { path: removed.path, branch: removed.branch, notice: null };
    const git = Git.at(common);
    const worktrees = await listWorktrees(git);
    const path = unused(
      removed.path,
      (other) =>
        isThere(other) ||
        this.tasks.ownerOf(other) !== undefined ||
        worktrees.some((worktree) => worktree.path === other),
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
      const taken = await branchesOf(git, ['heads']);
      // Git cannot have both `a` and `a/b`.
      const isBlocked = (name: string) =>
        taken.some((other) => name.startsWith(`${other}/`) || other.startsWith(`${name}/`));
      // Its files and its index belong to that commit.
      if ((tip && tip !== head) || isBlocked(branch) || worktrees.some((worktree) => branchIn(worktree) === branch)) {
        const stem = isBlocked(branch) ? branch.replaceAll('/', '-') : branch;
        branch = unused(`${stem}-restored`, (other) => taken.includes(other) || isBlocked(other));
      }
      if (branch !== removed.branch || !tip) await git.look(['update-ref', `refs/heads/${branch}`, head, '']);
    }
    const { base } = removed.record;
    const record = base?.of === removed.branch ? { ...removed.record, base: { ...base, of: branch } } : removed.record;
    const entry: RemovedCheckout = { ...removed, state: 'restoring', path, name, branch, record };
    trash.save(entry);
    crashPoint('restore checkout: recorded');
    await this.#moveBack(entry);
    const notices = [
      branch !== removed.branch &&
        `${removed.branch} has moved on, or its name is taken, so it is on the new branch ${branch}.`,
      path !== removed.path && `Its old place is taken, so it is in ${path}.`,
      removed.leftOut.length > 0 && `Left out, and to be built again: ${removed.leftOut.join(', ')}.`,
    ];
    return { path, branch, notice: sentences(...notices) };
  }

  async #moveBack(entry: RemovedCheckout): Promise<void> {
    const { trash, records } = this;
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
    crashPoint('restore checkout: files moved');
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
    });
    if (entry.task) this.tasks.bringBack(entry.task, path, branch);
    crashPoint('restore checkout: moved');
    await trash.forget(entry);
  }
}
