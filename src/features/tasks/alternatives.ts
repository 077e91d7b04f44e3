import { KeyedLock } from '../../platform/concurrency.ts';
import type { Removed } from '../../protocol/contract/checkouts.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { TaskRecord } from './record.ts';
import type { TaskRecords } from './records.ts';
import type { TaskRemoval } from './removal.ts';
import type { TaskWaits } from './waits.ts';

/** Tasks that were given the same prompt, of which one is to be kept. */
export class Alternatives {
  /** Two picks at once would each remove what the other keeps. */
  readonly #picks = new KeyedLock();

  constructor(
    private readonly records: TaskRecords,
    private readonly removal: TaskRemoval,
    private readonly waits: TaskWaits,
  ) {}

  /** Oldest first. They share a title, so here that names them all. */
  of(reference: string): TaskRecord[] {
    const { records } = this;
    const [first, ...others] = records.named(reference);
    const task = first && others.every(({ id }) => first.alternatives.includes(id)) ? first : records.find(reference);
    if (task.alternatives.length === 0)
      throw new PaddockError(
        'refused',
        `"${task.title}" has no alternatives. \`paddock task new --agents A,B\` makes some.`,
      );
    return records.all.filter(({ id }) => id === task.id || task.alternatives.includes(id));
  }

  /** The others may still be at work. Their branches stay. */
  pick({ id, own }: TaskRecord): Promise<Removed[]> {
    return this.#picks.hold(own.main, () => this.#keep(id));
  }

  async #keep(id: string): Promise<Removed[]> {
    const others = this.of(id).filter((task) => task.id !== id);
    this.waits.redirect(
      others.map((other) => other.id),
      id,
    );
    const removed: Removed[] = [];
    for (const other of others) removed.push(await this.removal.remove(other.id, { force: true }));
    return removed;
  }
}
