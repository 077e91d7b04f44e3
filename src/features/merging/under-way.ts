import { randomUUID } from 'node:crypto';
import { messageOf } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import { type MergeResult, type MergeUnderWay, mergeSummary } from '../../protocol/merge.ts';
import { printable } from '../../protocol/text.ts';
import { refusal } from './plan.ts';

/** The id of the problem that tells how a merge ended, when its caller could not be told. */
export const outcomeId = (key: string): string => `merge ${key}`;

/** A merge belongs to the server, and not to the window that asked for it. Any client can see it, and stop it. */
export class MergesUnderWay {
  readonly #stops = new Map<AbortController, string>();

  constructor(private readonly feed: Feed) {}

  /** `connection` aborts when the caller has gone. */
  async run(
    { key, name, subject }: Omit<MergeUnderWay, 'id'> & { key: string },
    connection: AbortSignal,
    merge: (cancelled: AbortSignal) => Promise<MergeResult>,
  ): Promise<MergeResult> {
    const [id, stop] = [randomUUID(), new AbortController()];
    const tell = (outcome: string) => connection.aborted && this.feed.notify(outcomeId(key), printable(outcome));
    this.#stops.set(stop, key);
    this.feed.report(outcomeId(key), null);
    this.feed.publish('landings', id, { id, name, subject });
    try {
      const result = await merge(stop.signal);
      tell(mergeSummary(name, result));
      return result;
    } catch (error) {
      if (!stop.signal.aborted) tell(`${name} was not merged. ${messageOf(error)}`);
      throw error;
    } finally {
      this.#stops.delete(stop);
      this.feed.publish('landings', id, null);
    }
  }

  cancel(key: string): void {
    for (const [stop, own] of this.#stops) if (own === key) stop.abort(refusal('The merge was cancelled.'));
  }
}
