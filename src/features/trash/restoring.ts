import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../platform/programs.ts';
import type { Restored } from '../../protocol/contract/checkouts.ts';
import { messageOf, PaddockError } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import type { Repositories } from '../checkouts/repositories.ts';
import { finishDiscard } from './discard.ts';
import type { Discard, Entry, RemovedTask } from './entry.ts';
import type { Remover } from './remover.ts';
import type { Trash } from './trash.ts';
import { undoDiscard } from './undo.ts';

const isBeingUndone = ({ state }: Discard) => ['reapplying', 'displacing', 'restoring'].includes(state);

/** What is done with an entry of any kind, once it is in the trash or on its way there. */
export class Restoring {
  constructor(
    private readonly trash: Trash,
    private readonly repositories: Repositories,
    private readonly feed: Feed,
    private readonly checkouts: Remover,
    private readonly tasks: {
      finish(entry: RemovedTask): Promise<void>;
      restore(entry: RemovedTask): Promise<Restored>;
    },
  ) {}

  /** Finishes what an earlier server had begun. */
  async recover(): Promise<void> {
    const { trash, feed } = this;
    for (const entry of trash.entries.filter(({ state }) => state !== 'kept'))
      await this.#locked(entry.id, (now) => this.#finish(now)).catch((error) =>
        feed.report(
          entry.id,
          `A move between ${entry.path} and the trash was cut short, and could not be finished: ${messageOf(error)} What has been moved is in ${trash.path(entry)}, and \`paddock trash restore ${entry.id}\` tries again.`,
        ),
      );
    void trash.sweep();
  }

  async restore(id: string, env: Environment | undefined): Promise<Restored> {
    const { checkouts, tasks, repositories, feed } = this;
    const { kind } = this.trash.get(id);
    const restored = await this.#locked(id, (entry) => {
      if (entry.kind === 'discard') return this.#undo(entry, env);
      return entry.kind === 'task' ? tasks.restore(entry) : checkouts.restore(entry);
    });
    feed.report(id, null);
    if (kind !== 'task' && existsSync(restored.path))
      await repositories.refresh({ checkout: restored.path, env }, (path) => path === restored.path);
    return restored;
  }

  /** Deletes them for good. It gives what could not be deleted. */
  async empty(ids: string[]): Promise<string[]> {
    const { trash, feed } = this;
    const leftovers: string[] = [];
    for (const { id } of [...new Set(ids)].map((id) => trash.get(id))) {
      leftovers.push(...(await this.#locked(id, (entry) => trash.empty(entry))));
      feed.report(id, null);
    }
    return leftovers;
  }

  #locked<T>(id: string, work: (entry: Entry) => Promise<T>): Promise<T> {
    const { trash, repositories } = this;
    return repositories.locks.hold(trash.get(id).common, () => work(trash.get(id)));
  }

  async #finish(entry: Entry): Promise<void> {
    const { trash, repositories, checkouts, tasks } = this;
    if (entry.kind === 'checkout') await checkouts.finish(entry);
    else if (entry.kind === 'task') await tasks.finish(entry);
    else if (isBeingUndone(entry)) await this.#undo(entry, undefined);
    else if (entry.state !== 'kept')
      await finishDiscard(trash, await repositories.checkout({ checkout: entry.path }), entry);
  }

  async #undo(entry: Discard, env: Environment | undefined): Promise<Restored> {
    const { trash, repositories } = this;
    const { id, path, branch } = entry;
    if (!existsSync(join(path, '.git')))
      throw new PaddockError('refused', `${path} is gone. Restore that checkout first.`);
    if (!isBeingUndone(entry)) await this.#finish(entry);
    const finished = trash.find(id) as Discard | undefined;
    const displaced =
      finished && (await undoDiscard(trash, await repositories.checkout({ checkout: path, env }), finished));
    const notice = displaced
      ? `The files had changed since. What they had become is now in the trash, as ${displaced}.`
      : null;
    return { path, branch, notice };
  }
}
