import { resolveBase } from '../../git/base.ts';
import type { Git } from '../../git/git.ts';
import type { Environment } from '../../platform/programs.ts';
import { messageOf } from '../../protocol/errors.ts';
import type { MergeResult } from '../../protocol/merge.ts';
import { listed, sentences } from '../../protocol/text.ts';
import type { CheckoutRecords } from '../checkouts/records.ts';
import type { Merge, MergeEnding, MergeOwners } from '../merging/merges.ts';
import { failureOf } from '../merging/merges.ts';
import { subjectsIn } from '../merging/plan.ts';
import { describeLeftOut, type Source } from '../merging/source.ts';
import type { Authors, Sender } from '../review/authors.ts';
import type { Clones } from './clones.ts';
import type { TaskEvent } from './events.ts';
import { describeOtherCommits } from './kept-refs.ts';
import type { Lives } from './lives.ts';
import type { MergeSources } from './merge-sources.ts';
import { checkPrompt, conflictPrompt } from './prompts.ts';
import type { TaskRecord } from './record.ts';
import { hasWorktree, isOnItsOwn, leftUncommitted } from './record.ts';
import type { TaskRecords } from './records.ts';
import type { TaskRemoval } from './removal.ts';
import type { TaskReplies } from './replies.ts';

type Success = Extract<MergeResult, { notice: unknown }>;
type Failure = Exclude<MergeResult, Success>;

/** The server itself, as it sends what the user asked for when they queued a merge. */
const MERGE_QUEUE: Sender = {
  id: 'merge-queue',
  label: 'the merge queue',
  agentPane: null,
  signal: new AbortController().signal,
  assertPerson() {},
};

/** Does what follows from a merge: its task is done and perhaps removed, or goes back to its agent. */
export class MergeEndings implements MergeOwners {
  constructor(
    private readonly sources: MergeSources,
    private readonly records: TaskRecords,
    private readonly lives: Lives,
    private readonly checkouts: CheckoutRecords,
    private readonly clones: Clones,
    private readonly replies: TaskReplies,
    private readonly authors: Authors,
    private readonly removal: TaskRemoval,
  ) {}

  sourceOf({ task, subject }: Merge, env: Environment | undefined): Promise<Source> {
    return this.sources.of({ task, checkout: subject.checkout }, env);
  }

  async conclude(...[merge, ending, { env, isAwaited }]: Parameters<MergeOwners['conclude']>): Promise<MergeEnding> {
    if ('error' in ending) {
      const cause = ending.wasCancelled ? undefined : ({ outcome: 'refused', message: ending.error.message } as const);
      await this.#tellTask(merge, { type: 'not-merged', cause, alerts: !isAwaited && !ending.wasCancelled });
      return ending;
    }
    const { result } = ending;
    return 'notice' in result
      ? this.#afterSuccess(merge, result, env)
      : { result: await this.#afterFailure(merge, result, env, isAwaited) };
  }

  async #tellTask({ task }: Merge, event: TaskEvent): Promise<TaskRecord | undefined> {
    const { records, lives } = this;
    return task
      ? lives.locked(task, async () => (records.get(task) ? lives.apply(task, event) : undefined))
      : undefined;
  }

  async #afterFailure(
    merge: Merge,
    result: Failure,
    env: Environment | undefined,
    isAwaited: boolean,
  ): Promise<MergeResult> {
    const { checkouts } = this;
    const { key, commit, handOver, askedBy } = merge;
    if (askedBy !== 'task') checkouts.update(key, { approved: { commit, at: new Date().toISOString() } });
    const task = await this.#tellTask(merge, {
      type: 'not-merged',
      cause: result,
      handsBack: handOver ?? true,
      alerts: !isAwaited,
    });
    if (result.outcome === 'check-failed' && result.baseFails) return result;
    const isBack = task !== undefined && isOnItsOwn(task) && (task.status === 'queued' || task.status === 'running');
    const handedOverTo = isBack
      ? (task.agent ?? 'Its command')
      : handOver && (await this.#handOver(merge, task, result, env));
    if (!handedOverTo) return result;
    // The user expects other commits now.
    checkouts.update(key, { shown: undefined, shownAgainst: undefined });
    return { ...result, handedOverTo };
  }

  /** Gives who was told, or false if nobody could be. */
  async #handOver(merge: Merge, task: TaskRecord | undefined, result: Failure, env: Environment | undefined) {
    const text =
      result.outcome === 'conflict'
        ? conflictPrompt(result)
        : checkPrompt({ summary: result.output, into: result.into });
    const sending = task
      ? this.replies.fix(task, env, MERGE_QUEUE)
      : this.authors.tell({ checkout: merge.subject.checkout, env }, { text, pane: undefined }, MERGE_QUEUE);
    return sending.then(
      ({ pane }) => pane?.info.label ?? task?.agent ?? 'Its command',
      () => false as const,
    );
  }

  async #afterSuccess(merge: Merge, result: Success, env: Environment | undefined): Promise<MergeEnding> {
    const { checkouts, records } = this;
    const { key, commit, removes, wasChecked } = merge;
    const before = records.get(merge.task);
    // A removal that a crash came after has taken all of it.
    if (merge.task && !before) return { result: { ...result, removed: true } };
    if (checkouts.get(key).shown === commit) checkouts.update(key, { shown: undefined, shownAgainst: undefined });
    checkouts.update(key, { approved: undefined });
    const leftOut = await this.#leftOut(merge, before, env);
    if (!before) return { result: { ...result, notice: sentences(result.notice, leftOut) } };

    const { attended, commits, uncommitted } = before;
    const isEmpty = result.outcome === 'nothing' && commits === 0;
    if (result.outcome === 'nothing' && !attended && uncommitted && leftUncommitted(before)) {
      await this.#tellTask(merge, { type: 'not-merged' });
      return failureOf(
        `It has no commits to merge, only uncommitted changes: ${listed(uncommitted.files)}. Send it back to commit them, or add --yes to commit them now.`,
      );
    }
    const { into } = result;
    const git = await this.clones.git(before);
    const tip = result.outcome === 'landed' ? result.commit : !isEmpty && (await resolveBase(git, into))?.commit;
    const merged = tip ? { into, commit: tip } : null;
    const task =
      (await this.#tellTask(
        merge,
        attended && isEmpty ? { type: 'not-merged' } : { type: 'merged', merged, wasChecked },
      )) ?? before;
    const stays = attended ? [] : await whatStays(git, task, commit);
    const kept = removes ? await this.#remove(task, commit, env) : null;
    if (removes && !kept) return { result: { ...result, removed: true } };
    return { result: { ...result, notice: sentences(result.notice, leftOut, ...stays, kept) } };
  }

  /** A task was saved as it joined the queue, which with no check to wait for spares another look at all its files. */
  async #leftOut(merge: Merge, task: TaskRecord | undefined, env: Environment | undefined): Promise<string | null> {
    if (task && hasWorktree(task) && !merge.wasChecked)
      return describeLeftOut(task.uncommitted?.count ?? 0, task.files);
    return this.sourceOf(merge, env)
      .then((source) => source.leftOut())
      .catch(() => null);
  }

  /** Gives why it was not removed, or null. */
  async #remove(task: TaskRecord, merged: string, env: Environment | undefined): Promise<string | null> {
    if (task.head !== merged || leftUncommitted(task))
      return 'It was not removed, since it has work that was not merged.';
    return this.removal.remove(task.id, { force: false, deleteBranch: true, env }).then(
      () => null,
      (error) => `It was not removed. ${messageOf(error)}`,
    );
  }
}

/** What a merge of that commit has left behind. A worktree's uncommitted changes have been named by the merge itself. */
async function whatStays(git: Git, task: TaskRecord, merged: string): Promise<(string | null)[]> {
  const { status, head, checkout, uncommitted, own } = task;
  const others = checkout === 'clone' ? await describeOtherCommits(git, task) : null;
  if (status === 'running') return ['Its agent is at work again, so the task goes on.', others];
  if (own.saveError) return [`It may have later commits. ${own.saveError}`, others];
  if (head !== merged) {
    const later = await subjectsIn(git, [head, `^${merged}`]);
    return [`It has since gained ${later || 'another head'}, which was not merged, so it is in review again.`, others];
  }
  const loose = checkout === 'clone' ? uncommitted : null;
  return [loose && `Uncommitted changes were not merged: ${listed(loose.files)}. They stay in its files.`, others];
}
