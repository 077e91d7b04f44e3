import { keepSubmoduleCommits } from '../../git/submodule-commits.ts';
import type { CheckoutRecords } from '../checkouts/records.ts';
import type { Repositories } from '../checkouts/repositories.ts';
import { projectIn, submoduleHomes } from '../checkouts/repositories.ts';
import { holderOf } from './advance.ts';
import type { Batch, Step } from './batch.ts';
import type { Checks } from './checks.ts';
import { combine } from './combine.ts';
import type { Merge, MergeEnding } from './merges.ts';
import { failureOf, type Merges } from './merges.ts';
import { assertHead, endsOf } from './plan.ts';
import type { Scratch, Scratches } from './scratch.ts';

/** Works out the commits of a batch. No ref moves. */
export class Batcher {
  constructor(
    private readonly merges: Merges,
    private readonly repositories: Repositories,
    private readonly records: CheckoutRecords,
    private readonly checks: Checks,
    private readonly scratches: Scratches,
  ) {}

  /**
   * Chains as many of a repository's merges as go together, in order. One that cannot follow the others waits for the next
   * batch, since they may yet fail. Only the first is ended here.
   */
  async chain(common: string): Promise<Batch | null> {
    let batch: Batch | null = null;
    for (const merge of this.merges.waitingIn(common)) {
      if (batch && batch.into !== merge.into) continue;
      const next: Batch | MergeEnding | null = await this.#extend(batch, merge).catch(failureOf);
      if (next && 'steps' in next) batch = next;
      else if (next && !batch) void this.merges.end(merge.id, next);
    }
    return batch;
  }

  async #extend(batch: Batch | null, merge: Merge): Promise<Batch | MergeEnding | null> {
    const { repositories, records, checks, scratches } = this;
    const { id, common, into, method, message } = merge;
    const source = await this.merges.sourceOf(merge);
    const located = await repositories.locate(source.place);
    const { checkout } = located;
    const { project } = projectIn(located, source.place.checkout);
    const { line, setup } = checks.linesFor(project, merge.check);
    if (batch && (batch.project !== project || batch.line !== line || batch.setup !== setup)) return null;
    const ends = await endsOf(checkout, source, into, batch?.steps.at(-1)?.commit);
    await assertHead(records, checkout.git, { ...source, head: async () => ends.head }, merge.commit);
    for (const home of submoduleHomes(located, into))
      await keepSubmoduleCommits(home, checkout.path, [ends.head, `^${ends.target}`]);

    let scratch: Scratch | undefined;
    const checkOut = (commit: string) => {
      scratch = scratches.reserve(common);
      return scratches.checkOut(checkout, scratch, commit);
    };
    const combined = await combine(checkout.git, { source, ends, method, message, checkOut }).finally(
      () => scratch && scratches.clear(scratch),
    );
    if ('conflicts' in combined) return { result: { into, outcome: 'conflict', files: combined.conflicts } };
    const { commit } = combined;
    if (commit === ends.target) return { result: { into, outcome: 'nothing', notice: null } };
    // The last step looks again. This tells whose work is in the way, and saves a check.
    if (line || this.merges.waitingIn(common).length > 1)
      await holderOf(located, { into, from: ends.target, to: commit });

    const step: Step = { merge: id, commit, notice: ends.notice, isSandboxed: source.sandbox !== undefined };
    if (batch) return { ...batch, steps: [...batch.steps, step], trustsTarget: false };
    return {
      common,
      project,
      into,
      line,
      setup,
      target: ends.target,
      steps: [step],
      // Alone, only a failure that may go back to an agent is worth a second check.
      trustsTarget: merge.check !== undefined || merge.handOver === false,
      failure: null,
      checking: null,
      passed: null,
    };
  }
}
