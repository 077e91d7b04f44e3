import { isManaged } from '../../panes/record.ts';
import type { Environment } from '../../platform/programs.ts';
import type { Removed } from '../../protocol/contract/checkouts.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { CheckoutRecords } from '../checkouts/records.ts';
import type { Remover } from '../trash/remover.ts';
import type { CloneRemoval } from './clone-removal.ts';
import type { Dispatcher } from './dispatcher.ts';
import type { Lives } from './lives.ts';
import type { TaskRecord } from './record.ts';
import { reviewKeyOf } from './record.ts';
import type { TaskRecords } from './records.ts';
import type { TaskPanes } from './task-panes.ts';

export interface RemovalOptions {
  /** Also if it runs, is held, or cannot be saved. */
  force: boolean;
  deleteBranch?: boolean;
  env?: Environment | undefined;
}

/** Moves a task to the trash with its checkout, wherever it ran. */
export class TaskRemoval {
  constructor(
    private readonly records: TaskRecords,
    private readonly lives: Lives,
    private readonly dispatcher: Dispatcher,
    private readonly panes: TaskPanes,
    private readonly worktrees: Remover,
    private readonly clones: CloneRemoval,
    private readonly checkouts: CheckoutRecords,
  ) {}

  remove(id: string, options: RemovalOptions): Promise<Removed> {
    const { dispatcher, lives, records } = this;
    if (options.force) dispatcher.interrupt(id);
    return lives.locked(id, async () => {
      const task = await lives.apply(id, { type: 'removing', force: options.force });
      try {
        return await this.#remove(task, options);
      } finally {
        if (records.get(id)) lives.store(id, { type: 'not-removed' });
        dispatcher.dispatch();
      }
    });
  }

  async #remove(task: TaskRecord, { force, deleteBranch = false, env }: RemovalOptions): Promise<Removed> {
    const { checkout, files, project, own } = task;
    const managed = this.panes.of(task).filter(({ record }) => isManaged(record));
    const stopPanes = async () => {
      // A remote sandbox may be out of reach for good.
      for (const { id } of managed) await this.panes.stop(id).catch((error) => force || Promise.reject(error));
    };
    if (checkout === 'worktree' && this.worktrees.knows(own.main, files)) {
      const removed = await this.worktrees.remove({ checkout: project, env, path: files, deleteBranch });
      await stopPanes();
      return removed;
    }
    if (own.saveError && !force)
      throw new PaddockError('refused', `${own.saveError}\nIt was not removed. --force moves it to the trash even so.`);
    await stopPanes();
    const removed = await this.clones.remove(task, { deleteBranch });
    this.checkouts.update(reviewKeyOf(task), { ports: undefined });
    return removed;
  }
}
