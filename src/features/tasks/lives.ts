import { EventEmitter } from 'node:events';
import { KeyedLock } from '../../platform/concurrency.ts';
import { crashPoint } from '../../platform/crash-point.ts';
import { messageOf, PaddockError } from '../../protocol/errors.ts';
import { type Clones, CommitsLeftBehind } from './clones.ts';
import type { Effect, TaskEvent } from './events.ts';
import { transition } from './life.ts';
import type { TaskRecord } from './record.ts';
import type { TaskRecords } from './records.ts';
import type { TaskPanes } from './task-panes.ts';
import { hasAgent } from './task-panes.ts';
import type { WorktreeReader } from './worktree-reader.ts';
import { UNREADABLE } from './worktree-reader.ts';

/**
 * Stores each step of a task's life, and then does what that asks for. `dispatch` says that a queued task may start, and
 * `settled` that a step is over during which the task ignored its panes.
 */
export class Lives extends EventEmitter<{ dispatch: []; settled: [task: string] }> {
  readonly #locks = new KeyedLock();

  constructor(
    private readonly records: TaskRecords,
    private readonly panes: TaskPanes,
    private readonly clones: Clones,
    private readonly worktrees: WorktreeReader,
  ) {
    super();
  }

  /** Whatever stops or saves a task does so under its lock. */
  locked<T>(id: string, work: () => Promise<T>): Promise<T> {
    return this.#locks.hold(id, work);
  }

  /** Gives the task once all that follows has been done. For an event that stops or saves it, call under the task's lock. */
  async apply(id: string, event: TaskEvent): Promise<TaskRecord> {
    const effects = this.store(id, event);
    if (effects.length > 0) crashPoint(`task: ${event.type}`);
    for (const effect of effects) {
      try {
        await this.#perform(id, effect);
      } catch (cause) {
        const what =
          this.records.find(id).checkout === 'clone'
            ? 'Its commits could not be saved, and its files have been left as they are.'
            : UNREADABLE;
        const error = `${what} ${messageOf(cause)}`;
        await this.apply(id, { type: 'save-failed', error, leftCommits: cause instanceof CommitsLeftBehind });
        this.emit('dispatch');
        break;
      }
    }
    return this.records.find(id);
  }

  /** The first half of `apply`, for an event with no effects whose result is needed at once. */
  store(id: string, event: TaskEvent): Effect[] {
    const { records } = this;
    const before = records.find(id);
    const next = transition(before, event, new Date().toISOString());
    if ('refusal' in next) throw new PaddockError('refused', next.refusal);
    records.put(next.task);
    if (before.own.step && !next.task.own.step) this.emit('settled', id);
    return next.effects;
  }

  /** Saves it now, outside any step of its life. Call under its lock. */
  save(id: string): Promise<TaskRecord> {
    return this.apply(id, { type: 'save-wanted' });
  }

  async #perform(id: string, effect: Effect): Promise<void> {
    const { records, panes, clones, worktrees } = this;
    const task = records.find(id);
    if (effect === 'dispatch') this.emit('dispatch');
    else if (effect === 'save') {
      const saved = await (task.checkout === 'clone' ? clones.save(task) : worktrees.read(task));
      crashPoint('task: fetched');
      await this.apply(id, { type: 'saved', saved });
    } else {
      // Several agents may work in an attended task. Those that the user starts during a take-over are theirs.
      const others = task.attended && !task.own.hold?.opened ? panes.of(task).filter(hasAgent) : [];
      await panes.stopOwn(task, [...task.own.earlier, task.pane, ...others.map(({ id }) => id)]);
      await this.apply(id, { type: 'stopped' });
    }
  }
}
