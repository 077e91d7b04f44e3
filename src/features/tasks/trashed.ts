// What the trash asks of tasks.

import { messageOf } from '../../protocol/errors.ts';
import type { CheckoutRecords } from '../checkouts/records.ts';
import type { RemovedTask } from '../trash/entry.ts';
import type { WorktreeOwners } from '../trash/remover.ts';
import type { Clones } from './clones.ts';
import { withChange } from './events.ts';
import { asStopped } from './life.ts';
import type { TaskRecord } from './record.ts';
import { reviewKeyOf, unusedTaskId } from './record.ts';
import type { TaskRecords } from './records.ts';
import type { SandboxSpecs } from './sandbox-specs.ts';
import { upgraded } from './upgrade.ts';

/** As it is on coming back. */
export const revived = (task: TaskRecord): TaskRecord =>
  withChange(asStopped(upgraded(task)), { own: { lacksSetUp: true } });

/** A task goes to the trash with its worktree, and comes back with that. */
export const worktreeOwners = (records: TaskRecords, specs: SandboxSpecs): WorktreeOwners => ({
  ownerOf: (path) => records.withWorktree(path),

  forget(id) {
    if (records.get(id)) records.remove(id);
    specs.remember(id, null);
  },

  bringBack(owner, files, branch) {
    const task = revived(owner as TaskRecord);
    if (records.withWorktree(files)) return;
    // Ids are short, and an attended task does not look in the trash for one that is free.
    const id = records.get(task.id) ? unusedTaskId((id) => records.get(id) !== undefined) : task.id;
    records.put({ ...task, id, files, branch: branch ?? task.branch });
  },
});

/** Deletes what is kept of a task outside its entry, just before that goes for good. */
export async function release(entry: RemovedTask, clones: Clones, checkouts: CheckoutRecords): Promise<void> {
  const { task } = entry.record as { task: TaskRecord };
  await clones.discard(task).catch((error) => {
    throw new Error(`The workspace of "${task.title}" on ${task.sandbox} could not be deleted: ${messageOf(error)}`);
  });
  checkouts.forget(reviewKeyOf(upgraded(task)));
}
