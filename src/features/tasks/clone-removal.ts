// Moves a task's clone, its home and its record to the trash, and back. Only its agent's conversations stay where they are,
// so that history and usage keep them. A task whose worktree was never made has only its record to move.

import { readdirSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { ADAPTERS } from '../../agents/adapters.ts';
import { branchIn, resolveBase } from '../../git/base.ts';
import { digestOf } from '../../git/changes.ts';
import { Git } from '../../git/git.ts';
import { unmergedOf } from '../../git/unmerged.ts';
import type { Worktrees } from '../../git/worktrees.ts';
import { listWorktrees } from '../../git/worktrees.ts';
import { crashPoint } from '../../platform/crash-point.ts';
import { isThere, isWithin, TRASHED_TASK } from '../../platform/paths.ts';
import { gitFolders } from '../../platform/project.ts';
import type { Removed, Restored } from '../../protocol/contract/checkouts.ts';
import { messageOf, PaddockError } from '../../protocol/errors.ts';
import { listed, sentences } from '../../protocol/text.ts';
import type { Repositories } from '../checkouts/repositories.ts';
import type { Setups } from '../checkouts/setup.ts';
import { subjectsIn } from '../merging/plan.ts';
import { newEntry, type RemovedTask } from '../trash/entry.ts';
import { isDirect, move } from '../trash/move.ts';
import { deleteRebuildable, rebuildableAmong } from '../trash/removal.ts';
import type { Trash } from '../trash/trash.ts';
import { keepObjects } from '../trash/trash.ts';
import { describeOtherCommits } from './kept-refs.ts';
import { homeOf, type TaskRecord } from './record.ts';
import type { TaskRecords } from './records.ts';
import type { SandboxSpecs } from './sandbox-specs.ts';
import { revived } from './trashed.ts';

/** `moved` are paths in the task's folder. */
type Entry = RemovedTask<{ task: TaskRecord; moved: string[]; deleteBranch?: boolean }>;

/** The fewest paths that make up all of a folder but for some that lie in it. */
function allBut(folder: string, spared: string[]): string[] {
  if (spared.includes(folder)) return [];
  if (!spared.some((path) => isWithin(folder, path))) return [folder];
  return readdirSync(folder).flatMap((name) => allBut(join(folder, name), spared));
}

function allButConversations(task: TaskRecord): string[] {
  if (task.checkout === 'worktree') return [];
  const folder = dirname(task.files);
  const conversations = ADAPTERS.flatMap(({ reader }) => reader?.homes({ HOME: homeOf(task) }) ?? []).filter(
    (path) => isThere(path) && isDirect(folder, relative(folder, path)),
  );
  return allBut(folder, conversations).map((path) => relative(folder, path));
}

export class CloneRemoval {
  constructor(
    private readonly records: TaskRecords,
    private readonly trash: Trash,
    private readonly repositories: Repositories,
    private readonly worktrees: Worktrees,
    private readonly setups: Setups,
    private readonly specs: SandboxSpecs,
  ) {}

  /** Finishes a removal or a restore that was cut short. Call under its repository's lock. */
  async finish(entry: RemovedTask): Promise<void> {
    if (entry.state === 'removing') await this.#moveOut(entry as Entry);
    if (entry.state === 'restoring') await this.#moveBack(entry as Entry);
  }

  /** Call under its repository's lock. */
  async restore(removed: RemovedTask): Promise<Restored> {
    const { records, trash } = this;
    const { path, branch, leftOut, record } = removed as Entry;
    if (removed.state === 'removing') await this.finish(removed);
    if (removed.state !== 'restoring' && records.onBranch(record.task.own.main, record.task.branch).length > 0)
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

  /** Call once nothing runs in it. */
  async remove(task: TaskRecord, asked: { deleteBranch: boolean }): Promise<Removed> {
    const { trash, repositories } = this;
    const { id, title, branch, files, own } = task;
    const unmerged = await this.#describeUnmerged(task).catch(() => null);
    const git = Git.at(own.main);
    const deleteBranch =
      asked.deleteBranch && !(await listWorktrees(git)).some((worktree) => branchIn(worktree) === branch);
    const entry: Entry = {
      ...newEntry(),
      kind: 'task',
      state: 'removing',
      path: files,
      branch,
      common: gitFolders(own.main)?.common ?? own.main,
      task: { id, title, project: task.project },
      leftOut: this.#rebuildableIn(task),
      record: { task, moved: allButConversations(task), deleteBranch },
    };
    const leftovers = await repositories.locks.hold(entry.common, async () => {
      if (deleteBranch) await keepObjects({ git }, entry, [task.head], []);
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
    return { ...(await trash.describe(entry)), notice: sentences(...notices) };
  }

  async #describeUnmerged(task: TaskRecord): Promise<string | null> {
    const { own, head, branch, base, merged } = task;
    const checkout = await this.repositories.repository(own.main);
    const against =
      (await resolveBase(checkout.git, merged?.into ?? base)) ?? (await resolveBase(checkout.git, own.start));
    const commits = against && (await subjectsIn(checkout.git, (await unmergedOf(checkout, against, head)).range));
    const notices = [
      commits && `${branch} keeps commits that are not merged: ${commits}.`,
      await describeOtherCommits(checkout.git, task),
    ];
    return sentences(...notices);
  }

  #rebuildableIn({ project, own, unsaved }: TaskRecord): string[] {
    // What git ignored at an earlier save may have been added since.
    if (unsaved || own.place) return [];
    try {
      return rebuildableAmong(own.ignoredFolders, this.setups.inForce(project).rebuildable ?? []);
    } catch {
      // Settings that cannot be read name nothing.
      return [];
    }
  }

  /** Gives what could not be deleted. */
  async #moveOut(entry: Entry): Promise<string[]> {
    const { trash, records, specs } = this;
    const { task, moved } = entry.record;
    const leftovers: (string | null)[] = [];
    for (const path of moved) {
      const [home, away] = this.#endsOf(entry, path);
      leftovers.push(await move(home, away, `${entry.id}-${digestOf(path)}`));
      crashPoint('remove task: moved');
    }
    if (entry.record.deleteBranch)
      await Git.at(entry.common).ask('update-ref', '-d', `refs/heads/${task.branch}`, task.head);
    if (records.get(task.id)) records.remove(task.id);
    specs.remember(task.id, null);
    this.#noteClone(task, { removed: true });
    leftovers.push(...(await deleteRebuildable(trash.path(entry, TRASHED_TASK, 'files'), entry.leftOut)));
    trash.save({ ...entry, state: 'kept' });
    return leftovers.filter((leftover) => leftover !== null);
  }

  async #moveBack(entry: Entry): Promise<void> {
    const { trash, records } = this;
    const { task, moved } = entry.record;
    for (const path of moved) {
      const [home, away] = this.#endsOf(entry, path);
      await move(away, home, `${entry.id}-${digestOf(path)}`);
      if (isThere(away))
        throw new PaddockError('refused', `Something else is now at ${home}. Move that away, and try again.`);
      crashPoint('restore task: moved');
    }
    if (entry.record.deleteBranch)
      await Git.at(entry.common).ask('update-ref', `refs/heads/${task.branch}`, task.head, '');
    if (!records.get(task.id)) records.put(revived(task));
    this.#noteClone(task, { removed: false });
    crashPoint('restore task: listed');
    await trash.forget(entry);
  }

  #noteClone({ checkout, files, branch, own }: TaskRecord, { removed }: { removed: boolean }): void {
    if (checkout !== 'worktree') this.worktrees.noteClone({ path: files, main: own.main, branch, removed });
  }

  #endsOf(entry: Entry, path: string): [home: string, away: string] {
    return [join(dirname(entry.path), path), this.trash.path(entry, TRASHED_TASK, path)];
  }
}
