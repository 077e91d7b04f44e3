import { EventEmitter } from 'node:events';
import { crashPoint } from '../../platform/crash-point.ts';
import { messageOf, PaddockError } from '../../protocol/errors.ts';
import { type Clones, CommitsLeftBehind } from './clones.ts';
import { type Effect, type TaskEvent, transition } from './life.ts';
import type { TaskRecord, TaskRecords } from './record.ts';
import type { SandsandboxPanes } from './sandbox-panes.ts';

/** Stores each step of a task's life, and then does what that asks for. `dispatch` says that a queued task may start. */
export class Lives extends EventEmitter<{ dispatch: [] }> {
  constructor(private readonly parts: { records: TaskRecords; sandboxPanes: SandsandboxPanes; clones: Clones }) {
    super();
  }

  /** Gives the task once all that follows has been done. For an event that stops or saves it, call under the task's lock. */
  async apply(id: string, event: TaskEvent): Promise<TaskRecord> {
    const effects = this.store(id, event);
    if (effects.length > 0) crashPoint(`task: ${event.type}`);
    for (const effect of effects) {
      try {
        await this.#perform(id, effect);
      } catch (cause) {
        const error = `Its commits could not be saved, and its files have been left as they are. ${messageOf(cause)}`;
        await this.apply(id, { type: 'save-failed', error, leftCommits: cause instanceof CommitsLeftBehind });
        this.emit('dispatch');
        break;
      }
    }
    return this.parts.records.find(id);
  }

  /** The first half of `apply`, for an event with no effects whose result is needed at once. */
  store(id: string, event: TaskEvent): Effect[] {
    const { records } = this.parts;
    const next = transition(records.find(id), event, new Date().toISOString());
    if ('refusal' in next) throw new PaddockError('refused', next.refusal);
    records.put(next.task);
    return next.effects;
  }

  /** Saves it now, outside any step of its life. Call under its lock. */
  save(id: string): Promise<TaskRecord> {
    return this.apply(id, { type: 'save-wanted' });
  }

  async #perform(id: string, effect: Effect): Promise<void> {
    const { records, sandboxPanes, clones } = this.parts;
    const task = records.find(id);
    if (effect === 'dispatch') this.emit('dispatch');
    else if (effect === 'announce') this.#announce(task);
    else if (effect === 'save') {
      const saved = await clones.save(task);
      crashPoint('task: fetched');
      await this.apply(id, { type: 'saved', saved });
    } else {
      for (const pane of [...task.own.earlier, task.pane]) await sandboxPanes.stop(pane);
      await this.apply(id, { type: 'stopped' });
    }
  }

  #announce({ title, error, message, statusSince, pane: paneId }: TaskRecord): void {
    const pane = this.parts.sandboxPanes.get(paneId);
    // An agent that still runs says so itself.
    if (!pane || pane.running) return;
    const text = [title, error ?? message].filter(Boolean).join('\n');
    pane.change({ outcome: { kind: error ? 'failed' : 'done', text, at: statusSince } });
  }
}
