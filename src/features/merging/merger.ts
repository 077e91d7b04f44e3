// A merge is worked out, and checked, apart from every checkout of the user's. Only a finished result is given to the
// target branch, as a fast-forward, so whatever goes wrong before that changes nothing.

import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import { branchIn } from '../../git/base.ts';
import { type Checkout, checkoutAt, operationIn, statusOf } from '../../git/checkout.ts';
import { asText, Git, gitsEnded, partOf } from '../../git/git.ts';
import { MERGE_PREFIX } from '../../git/worktrees.ts';
import { waitFor } from '../../panes/observe.ts';
import { newPaneId } from '../../panes/panes.ts';
import { crashPoint } from '../../platform/crash-point.ts';
import { deleteFolder } from '../../platform/delete.ts';
import type { Table } from '../../platform/store.ts';
import type { MergeOptions } from '../../protocol/contract/checkouts.ts';
import type { Feed } from '../../protocol/feed.ts';
import { type MergeResult, mergeSummary } from '../../protocol/merge.ts';
import { listed, printable, sentences } from '../../protocol/text.ts';
import type { CheckoutRecords } from '../checkouts/records.ts';
import type { Located, Repositories } from '../checkouts/repositories.ts';
import type { Checks } from './checks.ts';
import { combine, PLAIN } from './combine.ts';
import { type Ends, endsOf, notAsShown, refusal } from './plan.ts';
import type { Source } from './source.ts';
import { outcomeId } from './under-way.ts';

const FAST_FORWARD = [
  '-q',
  '--ff-only',
  '--no-squash',
  '--no-autostash',
  '--no-overwrite-ignore',
  '--no-verify-signatures',
];

/** A merge under way, so that a later server can clear up after it, and say how it ended. */
export interface Attempt {
  /** Of its throwaway checkout, if it comes to need one. */
  path: string;
  common: string;
  pane: string;
  /** For a check in a sandbox. */
  clone?: string | undefined;
  /** `result` is set just before the branch is moved to it. */
  work?: { key: string; name: string; into: string; result?: string };
}

interface Underway {
  located: Located;
  source: Source;
  ends: Ends;
  attempt: Attempt & Required<Pick<Attempt, 'work'>>;
  check: string[] | undefined;
}

/** The checkout that has the target branch, if it can take the result. */
async function holderOf({ checkout, all }: Located, { into, target }: Ends, result: string): Promise<Checkout | null> {
  if ((await checkout.git.commit(`refs/heads/${into}`)) !== target)
    throw refusal(`${into} has moved meanwhile. Try again.`);
  const worktree = all.find((other) => !other.removed && branchIn(other) === into);
  if (!worktree) return null;
  const holder = checkoutAt(worktree.path, checkout.git.env);
  const operation = await operationIn(holder);
  if (operation) throw refusal(`A ${operation} of ${into} is in progress in ${holder.path}. Finish or abort it first.`);
  const changing = new Set(
    await holder.git.fields(['diff-tree', '-r', '-z', '--name-only', '--ignore-submodules=all', target, result]),
  );
  const inTheWay = (await statusOf(holder)).filter(({ path }) => changing.has(path)).map(({ path }) => asText(path));
  if (inTheWay.length > 0)
    throw refusal(
      `That would overwrite uncommitted work in ${holder.path}: ${listed(inTheWay)}. Commit or discard it first.`,
    );
  return holder;
}

/** The attempt's throwaway checkout, which is made at the first call. */
async function checkOut({ git }: Checkout, { path }: Attempt, commit: string): Promise<Checkout> {
  if (!existsSync(path))
    await git.run([...partOf(basename(path)), ...PLAIN, 'worktree', 'add', '-q', '--detach', '--', path, commit]);
  return checkoutAt(path, git.env);
}

export const conflictPrompt = ({ into, files }: { into: string; files: string[] }): string =>
  [
    `Your commits conflict with the branch ${JSON.stringify(into)} in these files:`,
    files.map((file) => `- ${JSON.stringify(file)}`).join('\n'),
    'Rebase your branch onto it, resolve the conflicts so that both changes keep their intent, and check the result. Work only in this checkout, and leave that branch as it is.',
  ].join('\n\n');

export class Merger {
  constructor(
    private readonly repositories: Repositories,
    private readonly records: CheckoutRecords,
    private readonly checks: Checks,
    private readonly attempts: Table<Attempt>,
    private readonly feed: Feed,
    private readonly scratch: string,
  ) {}

  /** Clears up after the merges of an earlier server, and tells how they ended. */
  async recover(): Promise<void> {
    const { attempts, repositories } = this;
    await Promise.all(
      attempts.all().map((attempt) => repositories.locks.hold(`merge ${attempt.common}`, () => this.#recover(attempt))),
    );
  }

  /** The commit that must be the source's head: the one that is named, or else the last that was shown. */
  async expect(source: Source, named: string | undefined, otherwise?: string): Promise<string> {
    const { records } = this;
    const { shown } = records.get(source.key);
    const expected = named?.toLowerCase() ?? shown ?? otherwise;
    const head = await source.head();
    if (expected !== undefined && !head.startsWith(expected)) throw await this.#notAsShown(source, expected, head);
    if (shown && shown !== head) records.update(source.key, { shown: head });
    return head;
  }

  /** The refusal names what is new, so that has then been shown. */
  async #notAsShown({ key, name, place }: Source, shown: string, head: string): Promise<Error> {
    const { repositories, records } = this;
    records.update(key, { shown: head });
    return notAsShown((await repositories.checkout(place)).git, name, shown, head);
  }

  /** `commit` is from `expect`. */
  async merge(
    source: Source,
    options: MergeOptions & { commit: string },
    cancelled: AbortSignal,
  ): Promise<MergeResult> {
    const { repositories, records } = this;
    const { checkout, all } = await repositories.locate(source.place);
    // A check may take long, so only other merges wait for it.
    const ended = await repositories.locks.holdUnless(cancelled, `merge ${checkout.common}`, () =>
      this.#merge(source, options, cancelled),
    );
    // After any other outcome, the next try must still be for the commit that was shown.
    const isIn = ended.outcome === 'landed' || ended.outcome === 'nothing';
    if (isIn && records.get(source.key).shown === options.commit)
      records.update(source.key, { shown: undefined, shownAgainst: undefined });
    // Every checkout is now further behind. There may be hundreds, so the caller does not wait to learn by how much.
    if (ended.outcome === 'landed') for (const { path } of all) repositories.touched(path);
    return ended;
  }

  async #merge(
    source: Source,
    options: MergeOptions & { commit: string },
    cancelled: AbortSignal,
  ): Promise<MergeResult> {
    const { repositories, attempts, feed, scratch } = this;
    const located = await repositories.locate(source.place);
    const { checkout } = located;
    const ends = await endsOf(checkout, source, options.into);
    if (ends.head !== options.commit) throw await this.#notAsShown(source, options.commit, ends.head);
    const check = this.checks.commandFor(located, source, options);

    mkdirSync(scratch, { recursive: true, mode: 0o700 });
    const name = MERGE_PREFIX + randomBytes(4).toString('hex');
    const attempt = {
      path: join(realpathSync.native(scratch), name),
      common: checkout.common,
      pane: newPaneId(),
      clone: source.sandbox && join(source.sandbox.root, name),
      work: { key: source.key, name: source.name, into: ends.into },
    };
    attempts.put(attempt.path, attempt);
    crashPoint('merge: recorded');
    const ended = await this.#attempt({ located, source, ends, attempt, check }, options, cancelled).catch(
      (error: Error) => error,
    );
    const failedCheck = 'outcome' in ended && ended.outcome === 'check-failed';
    const leftover = await this.#clear(attempt, { keepsPane: failedCheck });
    if ('notice' in ended) return { ...ended, notice: sentences(ended.notice, await source.leftOut(), leftover) };
    if (leftover) feed.notify(attempt.path, leftover);
    if (ended instanceof Error) throw ended;
    return ended;
  }

  async #attempt(
    { located, source, ends, attempt, check }: Underway,
    { method, message }: MergeOptions,
    cancelled: AbortSignal,
  ): Promise<MergeResult> {
    const { repositories, attempts } = this;
    const { checkout } = located;
    const { into, target, head } = ends;
    const scratchAt = (commit: string) => checkOut(checkout, attempt, commit);
    const combined = await combine(checkout.git, { source, ends, method, message, checkOut: scratchAt });
    if ('conflicts' in combined) return { into, outcome: 'conflict', files: combined.conflicts };
    const result = combined.commit;
    if (result === target) return { into, outcome: 'nothing', notice: null };

    if (check) {
      await holderOf(located, ends, result);
      const { pane } = attempt;
      const request = { commit: result, into, pane, folder: attempt.clone ?? attempt.path, command: check };
      if (!source.sandbox) await scratchAt(result);
      const started = await (source.sandbox?.startCheck(request) ?? this.checks.start(located, source, request));
      crashPoint('merge: checking');
      cancelled.throwIfAborted();
      const { exitCode } = await waitFor(started, { exit: true }, cancelled);
      if (started.record.stopping || exitCode === null) throw refusal('The check was stopped.');
      if (exitCode !== 0) return { into, outcome: 'check-failed', pane, exitCode };
      await source.save?.();
      const now = await source.head();
      if (now !== head) throw await this.#notAsShown(source, head, now);
    }

    const holder = await holderOf(await repositories.locate(source.place), ends, result);
    cancelled.throwIfAborted();
    attempts.put(attempt.path, { ...attempt, work: { ...attempt.work, result } });
    crashPoint('merge: worked out');
    const settings = [...partOf(basename(attempt.path)), ...(source.sandbox ? PLAIN : [])];
    await (holder
      ? holder.git.run([...settings, 'merge', ...FAST_FORWARD, result])
      : checkout.git.run([
          ...settings,
          'update-ref',
          '-m',
          `merge ${source.name}`,
          `refs/heads/${into}`,
          result,
          target,
        ]));
    crashPoint('merge: branch moved');
    return { into, outcome: 'landed', commit: result, notice: ends.notice };
  }

  async #recover(attempt: Attempt): Promise<void> {
    const { work, common, path } = attempt;
    await gitsEnded(basename(path));
    const isMerged = work?.result && (await Git.at(common).isAncestor(work.result, `refs/heads/${work.into}`));
    if (work) {
      const { key, name, into, result: commit } = work;
      const outcome =
        isMerged && commit
          ? mergeSummary(name, { into, outcome: 'landed', commit, notice: null })
          : `${name} was not merged into ${into}, because the server was restarted. Nothing was changed.`;
      this.feed.notify(outcomeId(key), printable(outcome));
    }
    const leftover = await this.#clear(attempt, { keepsPane: false });
    if (leftover) this.feed.notify(path, leftover);
  }

  /** Gives what could not be deleted. */
  async #clear({ path, common, pane, clone }: Attempt, { keepsPane }: { keepsPane: boolean }): Promise<string | null> {
    const { checks, attempts } = this;
    if (!keepsPane) await checks.stop(pane);
    const folders = [path, join(common, 'worktrees', basename(path)), ...(clone ? [clone] : [])];
    const leftovers = await Promise.all(folders.map(deleteFolder));
    attempts.putOrRetry(path, null);
    return sentences(...leftovers);
  }
}
