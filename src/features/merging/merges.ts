import { EventEmitter, once } from 'node:events';
import { crashPoint } from '../../platform/crash-point.ts';
import type { Environment } from '../../platform/programs.ts';
import type { Table } from '../../platform/store.ts';
import type { MergeOptions } from '../../protocol/contract/checkouts.ts';
import { type ErrorCode, messageOf, PaddockError } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import { type MergeResult, type MergeUnderWay, mergeSummary } from '../../protocol/merge.ts';
import { printable } from '../../protocol/text.ts';
import type { Source } from './source.ts';

/** Of those that have ended, this many are kept for callers that ask late. */
const MOST_ENDED = 500;

export type MergeEnding =
  { result: MergeResult } | { error: { code: ErrorCode; message: string }; wasCancelled?: true };

export interface Merge
  extends Pick<MergeUnderWay, 'id' | 'name' | 'subject'>,
    Pick<MergeOptions, 'method' | 'message' | 'check'> {
  /** Its `reviewKey`, and the id of its task. */
  key: string;
  task: string | null;
  /** Its repository's own folder. */
  common: string;
  into: string;
  /** The head that the user meant. No other is merged. */
  commit: string;
  handOver: boolean | undefined;
  removes: boolean;
  /** Who asked for it: a caller that waits for it, one that does not, or its task. */
  askedBy: 'waiter' | 'caller' | 'task';
  wasChecked?: boolean;
  /** Stored before what follows from it is done, after which it `isOver`. */
  ending?: MergeEnding;
  isOver?: true;
}

/** Whose work is merged. */
export interface MergeOwners {
  sourceOf(merge: Merge, env: Environment | undefined): Promise<Source>;
  /** Does what follows from how a merge has ended. After a crash it is asked again. */
  conclude(
    merge: Merge,
    ending: MergeEnding,
    how: { env: Environment | undefined; isAwaited: boolean },
  ): Promise<MergeEnding>;
}

export const failureOf = (error: unknown): MergeEnding => ({
  error: { code: error instanceof PaddockError ? error.code : 'refused', message: messageOf(error) },
});

/** The id of the problem that tells how a merge ended, when its caller could not be told. */
const outcomeId = (key: string) => `merge ${key}`;

/** The merges that have been asked for. They belong to the server, and any client can see them and stop them. */
export class Merges {
  readonly #merges = new Map<string, Merge>();
  /** Callers' environments hold secrets, so they are never stored. */
  readonly #environments = new Map<string, Environment>();
  /** Each event is named by the id of a merge that is over. */
  readonly #endings = new EventEmitter().setMaxListeners(0);

  constructor(
    private readonly table: Table<Merge>,
    private readonly owners: MergeOwners,
    private readonly feed: Feed,
  ) {
    for (const merge of table.all()) this.#hold(merge);
  }

  /** Oldest first. */
  get all(): Merge[] {
    return [...this.#merges.values()];
  }

  get(id: string): Merge | undefined {
    return this.#merges.get(id);
  }

  waitingIn(common: string): Merge[] {
    return this.all.filter((merge) => merge.common === common && !merge.ending);
  }

  sourceOf(merge: Merge): Promise<Source> {
    return this.owners.sourceOf(merge, this.#environments.get(merge.id));
  }

  add(merge: Merge, env: Environment | undefined): void {
    if (env && !merge.isOver) this.#environments.set(merge.id, env);
    this.feed.report(outcomeId(merge.key), null);
    this.#put(merge);
  }

  showCheck(id: string, pane: string | null): void {
    const shown = this.feed.state.landings[id];
    if (shown) this.feed.publish('landings', id, { ...shown, pane });
  }

  /** One that has ended stays as it is. */
  end(id: string, ending: MergeEnding, { wasChecked = false } = {}): Promise<void> {
    const merge = this.get(id);
    if (!merge || merge.ending) return Promise.resolve();
    this.#put({ ...merge, ending, wasChecked });
    crashPoint('merge: ended');
    return this.#conclude({ ...merge, wasChecked }, ending);
  }

  /** Concludes those whose endings an earlier server had stored. */
  async recover(): Promise<void> {
    await Promise.all(this.all.map((merge) => merge.ending && !merge.isOver && this.#conclude(merge, merge.ending)));
  }

  async wait(id: string, signal: AbortSignal): Promise<MergeResult> {
    if (this.get(id) && !this.get(id)?.isOver) await once(this.#endings, id, { signal });
    const ending = this.get(id)?.ending;
    if (!ending) throw new PaddockError('not-found', 'That merge is not known here.');
    if ('error' in ending) throw new PaddockError(ending.error.code, ending.error.message);
    return ending.result;
  }

  async #conclude(merge: Merge, first: MergeEnding): Promise<void> {
    const { id, key, name, askedBy } = merge;
    const isAwaited = () => this.#endings.listenerCount(id) > 0;
    const ending = await this.owners
      .conclude(merge, first, { env: this.#environments.get(id), isAwaited: isAwaited() })
      .catch((error) => {
        console.error(error);
        return first;
      });
    this.#environments.delete(id);
    this.#put({ ...merge, ending, isOver: true });
    const outcome =
      'result' in ending
        ? mergeSummary(name, ending.result)
        : !ending.wasCancelled && `${name} was not merged. ${ending.error.message}`;
    if (outcome && askedBy === 'waiter' && !isAwaited()) this.feed.notify(outcomeId(key), printable(outcome));
    this.#endings.emit(id);
    for (const old of this.all.filter(({ isOver }) => isOver).slice(0, -MOST_ENDED)) {
      this.#merges.delete(old.id);
      this.table.putOrRetry(old.id, null);
    }
  }

  #put(merge: Merge): void {
    if (merge.ending) this.table.putOrRetry(merge.id, merge);
    else this.table.put(merge.id, merge);
    this.#hold(merge);
  }

  #hold(merge: Merge): void {
    const { id, name, subject, isOver } = merge;
    this.#merges.set(id, merge);
    this.feed.publish('landings', id, isOver ? null : { id, name, subject, pane: null });
  }
}
