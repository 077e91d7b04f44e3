// The merge queue. Each repository has one batch under way, and nothing reaches a branch unless that very commit has passed.

import { Git, gitsEnded } from '../../git/git.ts';
import { mapFewAtOnce } from '../../platform/concurrency.ts';
import { crashPoint } from '../../platform/crash-point.ts';
import type { Table } from '../../platform/store.ts';
import { sentences } from '../../protocol/text.ts';
import type { CheckoutRecords } from '../checkouts/records.ts';
import type { Repositories } from '../checkouts/repositories.ts';
import { advance, holderOf, operationOf } from './advance.ts';
import type { Step } from './batch.ts';
import { afterAdvance, afterCheck, type Batch, type Failure, nextMove, stepsUpTo } from './batch.ts';
import type { Batcher } from './batcher.ts';
import type { Checks } from './checks.ts';
import type { Merge, MergeEnding } from './merges.ts';
import { failureOf, type Merges } from './merges.ts';
import { assertHead, refusal } from './plan.ts';
import type { Scratch, Scratches } from './scratch.ts';
import type { Source } from './source.ts';

/** A branch that moves under this many batches in a row is left to the user. */
const MOST_TRIES = 3;

/** The batch no longer is what should be merged, and is worked out anew. */
class Outdated extends Error {}

export class MergeQueue {
  /** By repository: what interrupts the check of its batch. */
  readonly #running = new Map<string, AbortController>();
  readonly #movedUnder = new Map<string, number>();
  #isOpen = false;

  constructor(
    private readonly merges: Merges,
    private readonly batches: Table<Batch>,
    private readonly batcher: Batcher,
    private readonly checks: Checks,
    private readonly scratches: Scratches,
    private readonly repositories: Repositories,
    private readonly records: CheckoutRecords,
  ) {}

  /** Finds out whether an earlier server's git moved a branch, and then goes on with all that is queued. */
  async recover(): Promise<void> {
    const { merges, batches, scratches } = this;
    const concluding = [merges.recover()];
    const left = batches.all();
    await scratches.recover(({ path, pane }) => {
      if (left.some(({ checking }) => checking?.scratch.path === path)) return 'all';
      return left.some(({ failure }) => failure?.pane === pane) ? 'pane' : null;
    });
    for (const batch of left) {
      const { common, into, passed } = batch;
      if (!passed?.isMoving) continue;
      await gitsEnded(operationOf(passed.commit));
      const hasMoved = await Git.at(common).isAncestor(passed.commit, `refs/heads/${into}`);
      if (hasMoved) concluding.push(this.#noteAdvance(batch, passed.commit));
      else this.#save({ ...batch, passed: { ...passed, isMoving: false } });
    }
    this.#isOpen = true;
    for (const { common } of [...left, ...merges.all.filter(({ ending }) => !ending)]) this.run(common);
    await Promise.all(concluding);
  }

  /** For a server that is stopping for good. The next one goes on. */
  halt(): void {
    this.#isOpen = false;
    for (const interrupt of this.#running.values()) interrupt.abort();
  }

  /** Call once merges have been added. */
  run(common: string): void {
    if (this.#running.has(common) || !this.#isOpen) return;
    this.#running.set(common, new AbortController());
    this.#drain(common).catch((error) => {
      this.#running.delete(common);
      for (const { id } of this.merges.waitingIn(common)) void this.merges.end(id, failureOf(error));
    });
  }

  /** One whose branch is moving at this moment is past that. */
  async cancel(ids: string[]): Promise<void> {
    const cancelled: MergeEnding = { ...failureOf(refusal('The merge was cancelled.')), wasCancelled: true };
    const endings = ids.map((id) => {
      const common = this.merges.get(id)?.common;
      const batch = common === undefined ? undefined : this.batches.get(common);
      const isIn = (steps: Step[]) => steps.some(({ merge }) => merge === id);
      if (batch?.passed?.isMoving && isIn(stepsUpTo(batch, batch.passed.commit))) return undefined;
      if (batch && isIn(batch.steps)) this.#running.get(batch.common)?.abort(new Outdated());
      return this.merges.end(id, cancelled);
    });
    await Promise.all(endings);
  }

  async #drain(common: string): Promise<void> {
    const { batches, merges, batcher } = this;
    while (this.#isOpen && (batches.get(common) || merges.waitingIn(common).length > 0)) {
      const batch = batches.get(common) ?? (await batcher.chain(common));
      if (!batch) continue;
      const interrupt = new AbortController();
      this.#running.set(common, interrupt);
      this.#save(batch);
      crashPoint('merge: recorded');
      await this.#work(common, interrupt.signal).catch((error) => this.#giveUp(common, error));
    }
    this.#running.delete(common);
  }

  async #work(common: string, signal: AbortSignal): Promise<void> {
    for (let batch = this.batches.get(common); batch; batch = this.batches.get(common)) {
      const move = nextMove(batch);
      if (!this.#isOpen) return;
      if (move.type === 'check') await this.#check(batch, move.commit, signal);
      else if (move.type === 'advance') await this.#advance(batch, move.commit);
      else if ('failure' in move) this.#blame(batch, move.failure, move.type === 'blame-target');
      else this.batches.put(common, null);
    }
  }

  async #giveUp(common: string, error: unknown): Promise<void> {
    const { batches, scratches, merges } = this;
    const batch = batches.get(common);
    if (!batch || !this.#isOpen) return;
    if (batch.checking) await scratches.clear(batch.checking.scratch);
    if (batch.failure) await scratches.stopPane(batch.failure.pane);
    batches.put(common, null);
    for (const { merge } of batch.steps) {
      merges.showCheck(merge, null);
      if (!(error instanceof Outdated)) void merges.end(merge, failureOf(error));
    }
  }

  /** Throws if one has left the queue. */
  #mergesOf(steps: Step[]): Merge[] {
    return steps.map((step) => {
      const merge = this.merges.get(step.merge);
      if (!merge || merge.ending) throw new Outdated();
      return merge;
    });
  }

  async #check(before: Batch, commit: string, signal: AbortSignal): Promise<void> {
    const { checks, scratches, merges } = this;
    const members = this.#mergesOf(before.steps);
    const inIt = members.slice(0, stepsUpTo(before, commit).length);
    const scratch =
      before.checking?.scratch ??
      (await this.#startCheck(before, commit, inIt.length > 0 ? inIt : members.slice(0, 1)));
    for (const member of members) merges.showCheck(member.id, inIt.includes(member) ? scratch.pane : null);
    const ending = await checks.ending(before.project, scratch, signal);
    if (ending === 'stopped') throw refusal('The check was stopped.');
    const inSandbox = scratch.clone !== undefined;
    const failure =
      ending !== 'lost' && ending.exitCode !== 0 ? { ...ending, commit, pane: scratch.pane, inSandbox } : null;
    const after = ending === 'lost' ? { ...before, checking: null } : afterCheck(before, commit, failure);
    if (before.failure && before.failure !== after.failure) await scratches.stopPane(before.failure.pane);
    this.#save(after);
    // A check that did not pass may have damaged the set-up, or failed because of it.
    const hasPassed = ending !== 'lost' && !failure;
    const leftover = await (hasPassed
      ? scratches.release(scratch)
      : scratches.clear(scratch, { keepsPane: failure !== null }));
    const withLeftover = (step: Step) =>
      step.commit === commit ? { ...step, notice: sentences(step.notice, leftover) } : step;
    if (leftover) this.#save({ ...after, steps: after.steps.map(withLeftover) });
  }

  /** A result that has any work from a sandbox is checked in one. */
  async #startCheck(batch: Batch, commit: string, members: Merge[]): Promise<Scratch> {
    const sources = await mapFewAtOnce(members, (merge) => this.merges.sourceOf(merge));
    const source = sources.findLast(({ sandbox }) => sandbox) ?? (sources[0] as Source);
    const located = await this.repositories.locate(source.place);
    const titles = members.map(({ name }) => name);
    const scratch = await this.checks.start(located, source, batch, { commit, titles }, (scratch) =>
      this.#save({ ...batch, checking: { commit, scratch } }),
    );
    crashPoint('merge: checking');
    return scratch;
  }

  async #advance(batch: Batch, to: string): Promise<void> {
    const { common, into, target: from, line } = batch;
    const steps = stepsUpTo(batch, to);
    const sources = await mapFewAtOnce(this.#mergesOf(steps), (merge) =>
      this.#unchangedSource(merge, line !== undefined),
    );
    const located = await this.repositories.locate((sources[0] as Source).place);
    if ((await located.checkout.git.commit(`refs/heads/${into}`)) !== from) throw this.#moved(batch);
    const holder = await holderOf(located, { into, from, to });
    this.#mergesOf(steps);
    this.#save({ ...batch, passed: { commit: to, isMoving: true } });
    crashPoint('merge: worked out');
    const how = { names: sources.map(({ name }) => name), isTrusted: !sources.some(({ sandbox }) => sandbox) };
    await advance(located.checkout, holder, { into, from, to }, how);
    crashPoint('merge: branch moved');
    this.#movedUnder.delete(common);
    void this.#noteAdvance(batch, to);
    // Every checkout is now further behind. There may be hundreds, so nobody waits to learn by how much.
    for (const { path } of located.all) this.repositories.touched(path);
  }

  /** Work that has gained a commit during its check leaves the queue. */
  async #unchangedSource(merge: Merge, wasChecked: boolean): Promise<Source> {
    try {
      const source = await this.merges.sourceOf(merge);
      if (!wasChecked) return source;
      await source.save?.();
      await assertHead(this.records, (await this.repositories.checkout(source.place)).git, source, merge.commit);
      return source;
    } catch (error) {
      void this.merges.end(merge.id, failureOf(error));
      throw new Outdated();
    }
  }

  #moved({ common, into }: Batch): Error {
    const tries = (this.#movedUnder.get(common) ?? 0) + 1;
    this.#movedUnder.set(common, tries % MOST_TRIES);
    return tries < MOST_TRIES
      ? new Outdated()
      : refusal(`${into} has moved during each of ${tries} checks. Try again.`);
  }

  /** The endings are stored first, and the promise is of what follows from them. */
  async #noteAdvance(batch: Batch, to: string): Promise<void> {
    const { into, line } = batch;
    const endings = stepsUpTo(batch, to).map(({ merge, commit, notice }) =>
      this.merges.end(
        merge,
        { result: { into, outcome: 'landed', commit, notice } },
        { wasChecked: line !== undefined },
      ),
    );
    this.#save(afterAdvance(batch, to));
    await Promise.all(endings);
  }

  #blame({ common, into, steps }: Batch, { pane, exitCode, output }: Failure, isTarget: boolean): void {
    const { merges } = this;
    const result = {
      into,
      outcome: 'check-failed',
      pane,
      exitCode,
      output,
      ...(isTarget && { baseFails: true as const }),
    } as const;
    for (const { merge } of steps) merges.showCheck(merge, null);
    for (const { merge } of isTarget ? steps : steps.slice(0, 1)) void merges.end(merge, { result });
    this.batches.put(common, null);
  }

  #save(batch: Batch): void {
    this.batches.put(batch.common, batch);
  }
}
