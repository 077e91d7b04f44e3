// Removing a task moves its folder and its record to the trash. Only its agent's conversations stay where they are, so
// that history and usage keep them.

import { readdirSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { ADAPTERS } from '../../agents/adapters.ts';
import { resolveBase } from '../../git/base.ts';
import { digestOf } from '../../git/changes.ts';
import { unmergedOf } from '../../git/unmerged.ts';
import type { Worktrees } from '../../git/worktrees.ts';
import type { Panes } from '../../panes/panes.ts';
import type { KeyedLock } from '../../platform/concurrency.ts';
import { crashPoint } from '../../platform/crash-point.ts';
import { isWithin, TRASHED_TASK } from '../../platform/paths.ts';
import { gitFolders } from '../../platform/project.ts';
import { reviewKey } from '../../protocol/checkout.ts';
import type { Removed, Restored } from '../../protocol/contract/checkouts.ts';
import { messageOf, PaddockError } from '../../protocol/errors.ts';
import { listed } from '../../protocol/text.ts';
import type { CheckoutRecords } from '../checkouts/records.ts';
import type { Repositories } from '../checkouts/repositories.ts';
import type { Setups } from '../checkouts/setup.ts';
import { subjectsIn } from '../merging/plan.ts';
import { newEntry, type RemovedTask } from '../trash/entry.ts';
import { isDirect, isThere, move } from '../trash/move.ts';
import { deleteRebuildable, rebuildableAmong } from '../trash/removal.ts';
import type { Trash } from '../trash/trash.ts';
import type { Clones } from './clones.ts';
import type { Dispatcher } from './dispatcher.ts';
import { describeOtherCommits } from './kept-refs.ts';
import { completed } from './life.ts';
import type { Lives } from './lives.ts';
import { homeOf, type TaskRecord, type TaskRecords } from './record.ts';
import type { SandsandboxPanes } from './sandbox-panes.ts';
import type { SandboxSpecs } from './sandbox-specs.ts';

export interface RemovalParts {
  records: TaskRecords;
  lives: Lives;
  locks: KeyedLock;
  dispatcher: Dispatcher;
  clones: Clones;
  panes: Panes;
  sandboxPanes: SandsandboxPanes;
  specs: SandboxSpecs;
  repositories: Repositories;
  reviews: CheckoutRecords;
  worktrees: Worktrees;
  setups: Setups;
  trash: Trash;
}

/** `moved` are paths in the task's folder. */
type Entry = RemovedTask<{ task: TaskRecord; moved: string[] }>;

/** The fewest paths that make up all of a folder but for some that lie in it. */
function allBut(folder: string, spared: string[]): string[] {
  if (spared.includes(folder)) return [];
  if (!spared.some((path) => isWithin(folder, path))) return [folder];
  return readdirSync(folder).flatMap((name) => allBut(join(folder, name), spared));
}

function allButConversations(task: TaskRecord): string[] {
  const folder = dirname(task.files);
  const conversations = ADAPTERS.flatMap(({ reader }) => reader?.homes({ HOME: homeOf(task) }) ?? []).filter(
    (path) => isThere(path) && isDirect(folder, relative(folder, path)),
  );
  return allBut(folder, conversations).map((path) => relative(folder, path));
}

export class TaskRemoval {
  constructor(private readonly parts: RemovalParts) {
    parts.trash.beforeDeletingTask(async (entry) => {
      const { task } = (entry as Entry).record;
      await parts.clones.discard(task).catch((error) => {
        throw new Error(
          `The workspace of "${task.title}" on ${task.sandbox} could not be deleted: ${messageOf(error)}`,
        );
      });
      parts.reviews.forget(reviewKey({ task: task.id }));
    });
  }

  remove(id: string, force: boolean): Promise<Removed> {
    const { locks, dispatcher, lives, records } = this.parts;
    if (force) dispatcher.interrupt(id);
    return locks.hold(id, async () => {
      const task = await lives.apply(id, { type: 'removing', force });
      try {
        return await this.#remove(task, force);
      } finally {
        if (records.get(id)) lives.store(id, { type: 'not-removed' });
      }
    });
  }

  /** Finishes a removal or a restore that was cut short. Call under its repository's lock. */
  async finish(entry: RemovedTask): Promise<void> {
    if (entry.state === 'removing') await this.#moveOut(entry as Entry);
    if (entry.state === 'restoring') await this.#moveBack(entry as Entry);
  }

  /** Call under its repository's lock. */
  async restore(removed: RemovedTask): Promise<Restored> {
    const { records, trash } = this.parts;
    const { path, branch, leftOut, record } = removed as Entry;
    if (removed.state === 'removing') await this.finish(removed);
    if (removed.state !== 'restoring' && records.hasBranch(record.task.own.main, record.task.branch))
      throw new PaddockError('refused', `Another task now has its branch, ${branch}. Remove that first.`);
    const entry = trash.save({ ...(removed as Entry), state: 'restoring' });
    crashPoint('restore task: recorded');
    await this.#moveBack(entry);
    return {
      path,
      branch,
      notice: leftOut.length > 0 ? `Left out, and to be built again: ${leftOut.join(', ')}.` : null,
    };
  }

  async #remove(task: TaskRecord, force: boolean): Promise<Removed> {
    const { panes, sandboxPanes, trash, repositories } = this.parts;
    const { id, title, branch, files, own } = task;
    if (own.saveError && !force)
      throw new PaddockError('refused', `${own.saveError}\nIt was not removed. --force moves it to the trash even so.`);
    // A remote sandbox may be out of reach for good.
    for (const pane of panes.all.filter(({ record }) => record.sandbox?.task === id))
      await sandboxPanes.stop(pane.id).catch((error) => force || Promise.reject(error));

    const unmerged = await this.#describeUnmerged(task).catch(() => null);
    const entry: Entry = {
      ...newEntry(),
      kind: 'task',
      state: 'removing',
      path: files,
      branch,
      common: gitFolders(own.main)?.common ?? own.main,
      task: { id, title },
      leftOut: this.#rebuildableIn(task),
      record: { task, moved: allButConversations(task) },
    };
    const leftovers = await repositories.locks.hold(entry.common, async () => {
      trash.save(entry);
      crashPoint('remove task: recorded');
      return this.#moveOut(entry).catch(async (error) => {
        await this.#moveBack(trash.save({ ...entry, state: 'restoring' }));
        throw new PaddockError('refused', `${files} could not be moved to the trash: ${messageOf(error)}`);
      });
    });
    const notices = [
      unmerged,
      task.uncommitted && `Its uncommitted changes are in the trash: ${listed(task.uncommitted.files)}.`,
      own.saveError && 'Any commits that could not be saved are only in the trash.',
      ...leftovers,
    ];
    return { ...(await trash.describe(entry)), notice: notices.filter(Boolean).join(' ') || null };
  }

  async #describeUnmerged(task: TaskRecord): Promise<string | null> {
    const { own, head, branch, base, merged } = task;
    const checkout = await this.parts.repositories.repository(own.main);
    const against =
      (await resolveBase(checkout.git, merged?.into ?? base)) ?? (await resolveBase(checkout.git, own.start));
    const commits = against && (await subjectsIn(checkout.git, (await unmergedOf(checkout, against, head)).range));
    const notices = [
      commits && `${branch} keeps commits that are not merged: ${commits}.`,
      await describeOtherCommits(checkout.git, task),
    ];
    return notices.filter(Boolean).join(' ') || null;
  }

  #rebuildableIn({ project, own, unsaved }: TaskRecord): string[] {
    // What git ignored at an earlier save may have been added since.
    if (unsaved || own.place) return [];
    try {
      return rebuildableAmong(own.ignoredFolders, this.parts.setups.inForce(project).rebuildable ?? []);
    } catch {
      // Settings that cannot be read name nothing.
      return [];
    }
  }

  /** Gives what could not be deleted. */
  async #moveOut(entry: Entry): Promise<string[]> {
    const { trash, records, specs, worktrees } = this.parts;
    const { task, moved } = entry.record;
    const leftovers: (string | null)[] = [];
    for (const path of moved) {
      const [home, away] = this.#endsOf(entry, path);
      leftovers.push(await move(home, away, `${entry.id}-${digestOf(path)}`));
      crashPoint('remove task: moved');
    }
    if (records.get(task.id)) records.remove(task.id);
    specs.remember(task.id, null);
    worktrees.noteClone({ path: task.files, main: task.own.main, branch: task.branch, removed: true });
    leftovers.push(...(await deleteRebuildable(trash.path(entry, TRASHED_TASK, 'files'), entry.leftOut)));
    trash.save({ ...entry, state: 'kept' });
    return leftovers.filter((leftover) => leftover !== null);
  }

  async #moveBack(entry: Entry): Promise<void> {
    const { trash, records, worktrees } = this.parts;
    const { task, moved } = entry.record;
    for (const path of moved) {
      const [home, away] = this.#endsOf(entry, path);
      await move(away, home, `${entry.id}-${digestOf(path)}`);
      if (isThere(away))
        throw new PaddockError('refused', `Something else is now at ${home}. Move that away, and try again.`);
      crashPoint('restore task: moved');
    }
    if (!records.get(task.id)) records.put(completed({ ...task, pane: null, own: { ...task.own, step: null } }));
    worktrees.noteClone({ path: task.files, main: task.own.main, branch: task.branch, removed: false });
    crashPoint('restore task: listed');
    await trash.forget(entry);
  }

  #endsOf(entry: Entry, path: string): [home: string, away: string] {
    return [join(dirname(entry.path), path), this.parts.trash.path(entry, TRASHED_TASK, path)];
  }
}
