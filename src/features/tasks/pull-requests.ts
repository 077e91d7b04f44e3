// Opens tasks' pull requests, and follows them until they are merged or closed. Those of one repository are asked about
// together. What is new is stored in the same write as the note that it has been reported, so none is lost or repeated.

import { isDeepStrictEqual } from 'node:util';
import { requireBase } from '../../git/base.ts';
import { repositoryAt } from '../../git/checkout.ts';
import { Git } from '../../git/git.ts';
import { fetchRef } from '../../git/remotes.ts';
import { unmergedOf } from '../../git/unmerged.ts';
import { KeyedLock } from '../../platform/concurrency.ts';
import type { LoginEnvironment } from '../../platform/login-environment.ts';
import type { Environment } from '../../platform/programs.ts';
import type { OpenedLink } from '../../protocol/contract/checkouts.ts';
import { hasCode, messageOf, PaddockError } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import type { PullRequest } from '../../protocol/task.ts';
import { listed, sentences } from '../../protocol/text.ts';
import { type Followed, readNews } from '../forge/news.ts';
import { openPullRequest, type Proposal } from '../forge/opening.ts';
import { Poller, type PollResult } from '../forge/poller.ts';
import { type PullRequestStatus, readStatuses } from '../forge/statuses.ts';
import type { Lives } from './lives.ts';
import { hasWorktree, leftUncommitted, type TaskRecord } from './record.ts';
import type { TaskRecords } from './records.ts';

/** All unsent feedback becomes one prompt. Beyond this much, the rest waits on GitHub until that has been sent. */
const UNSENT_BYTES = 20_000;

type PullRequestWanted = Pick<Proposal, 'commit' | 'title' | 'body' | 'draft'> & { env?: Environment | undefined };

/** A repository here, and the GitHub that has its pull requests. */
interface Watch {
  main: string;
  host: string;
  poller: Poller;
  /** That of the last `task pr`, which may hold a token, and so is never stored. */
  env?: Environment | undefined;
}

const isOpen = ({ state }: PullRequest) => state === 'open' || state === 'draft';

/** Null unless its pull request is open. */
const followedBy = ({ pullRequest, own }: TaskRecord) => (pullRequest && isOpen(pullRequest) && own.followed) || null;

export class TaskPullRequests {
  readonly #watches = new Map<string, Watch>();
  /** By task, so that an answer about one pull request never lands on the next. */
  readonly #locks = new KeyedLock();

  constructor(
    private readonly records: TaskRecords,
    private readonly lives: Lives,
    private readonly login: LoginEnvironment,
    private readonly feed: Feed,
  ) {}

  start(): void {
    const { records } = this;
    const known = new Set<string>();
    const hurry = (task: TaskRecord | undefined) => {
      const followed = task && followedBy(task);
      if (followed) this.#watchOf(task.own.main, followed.host).poller.hurry();
    };
    const meet = (id: string) => {
      const task = records.get(id);
      if (!known.has(id)) hurry(task);
      if (task) known.add(id);
      else known.delete(id);
    };
    for (const { id } of records.all) meet(id);
    // A task may come back from the trash, and a problem with its pull request goes there with it.
    records.on('changed', meet).on('removing', hurry);
  }

  halt(): void {
    for (const { poller } of this.#watches.values()) poller.halt();
  }

  /** Pushes what it has committed, and opens a pull request unless one is open. */
  open(id: string, { env, commit, title, body, draft }: PullRequestWanted): Promise<OpenedLink> {
    const { records, lives } = this;
    return this.#locks.hold(id, async () => {
      const task = await lives.locked(id, () => this.#saved(id));
      const { branch, own } = task;
      if (own.saveError) throw new PaddockError('refused', own.saveError);
      if (task.merged) throw new PaddockError('refused', `That task is already merged into ${task.merged.into}.`);
      // A push runs the user's hooks, which expect the branch's files. A clone's are not to be trusted with that.
      const checkout = repositoryAt(hasWorktree(task) ? task.files : own.main, env ?? (await this.login.get()));
      const proposal = {
        branch,
        commit,
        base: await requireBase(checkout.git, task.base),
        title,
        defaultTitle: task.title === branch ? undefined : task.title,
        body,
        draft,
        closes: own.issue,
        pushed: own.pushed,
      };
      const opened = await openPullRequest(checkout, proposal, (pushed) => records.note(id, { own: { pushed } }));
      const { url, host, source, notice, isDraft } = opened;
      const before = own.followed?.id === opened.id ? own.followed : null;
      const followed = { reported: [], activity: null, ...before, id: opened.id, host, source };
      const last = before && task.pullRequest;
      const state = isDraft ? 'draft' : 'open';
      const pullRequest = { checks: 'none', review: 'none', ...last, url, state } as const;
      await lives.locked(id, () => lives.apply(id, { type: 'pull-request', pullRequest, followed }));
      const watch = this.#watchOf(own.main, host);
      watch.env = env ?? watch.env;
      watch.poller.hurry();
      const left =
        leftUncommitted(task) && `Uncommitted changes were not pushed: ${listed(task.uncommitted?.files ?? [])}.`;
      return { url, notice: sentences(notice, left) };
    });
  }

  /** One that waits in the queue has made no commit since it was last saved. */
  async #saved(id: string): Promise<TaskRecord> {
    const task = this.records.find(id);
    return task.status === 'queued' || task.own.step ? task : this.lives.save(id);
  }

  #watchOf(main: string, host: string): Watch {
    const key = `pull requests ${host} ${main}`;
    const watch: Watch = this.#watches.get(key) ?? { main, host, poller: new Poller(() => this.#poll(key, watch)) };
    this.#watches.set(key, watch);
    return watch;
  }

  async #poll(key: string, { main, host, env }: Watch): Promise<PollResult | null> {
    const asked = this.records.all.flatMap((task) => {
      const followed = followedBy(task);
      return followed?.host === host && task.own.main === main ? { task, followed } : [];
    });
    const problems: unknown[] = [];
    let [changed, answered, restUntil] = [false, false, 0];
    try {
      const git = Git.at(main, env ?? (await this.login.get()));
      const ids = asked.map(({ followed }) => followed.id);
      const read = await readStatuses(git, host, ids);
      restUntil = read.restUntil;
      for (const { task, followed } of asked) {
        try {
          const status = read.statuses.get(followed.id);
          if (!status) throw new Error(`GitHub does not show ${task.pullRequest?.url}.`);
          if (await this.#locks.hold(task.id, () => this.#take(git, task.id, followed, status))) changed = true;
          answered = true;
        } catch (error) {
          if (hasCode(error, 'limit')) throw error;
          problems.push(error);
        }
      }
    } catch (error) {
      problems.unshift(error);
    }
    const [problem] = problems;
    this.feed.report(key, problem ? `Paddock cannot follow a pull request of ${main}. ${messageOf(problem)}` : null);
    if (asked.length === 0) return null;
    if (hasCode(problem, 'limit')) return { outcome: 'limited' };
    return { outcome: changed ? 'changed' : answered ? 'quiet' : 'failed', restUntil };
  }

  /** Says whether anything has changed. */
  async #take(git: Git, id: string, asked: Followed, status: PullRequestStatus): Promise<boolean> {
    const { records, lives } = this;
    const task = records.get(id);
    // It has been removed or pushed since GitHub was asked.
    if (!task || task.own.followed !== asked) return true;
    const { summary: pullRequest } = status;
    if (pullRequest.state === 'merged') return this.#conclude(git, id, asked, status).then(() => true);
    const hasRoom = Buffer.byteLength(task.own.feedback ?? '') < UNSENT_BYTES;
    const news = isOpen(pullRequest) && hasRoom ? await readNews(git, asked, status) : { followed: asked };
    if (isDeepStrictEqual([pullRequest, news.followed], [task.pullRequest, asked])) return false;
    await lives.locked(
      id,
      async () => records.get(id) && lives.apply(id, { type: 'pull-request', pullRequest, ...news }),
    );
    return true;
  }

  async #conclude(git: Git, id: string, { source }: Followed, status: PullRequestStatus): Promise<void> {
    const { records, lives } = this;
    const { summary: pullRequest, base, number, head: mergedHead, mergeCommit } = status;
    // The base may have been deleted since, and the merge stands even so.
    await fetchRef(git, source, `refs/heads/${base}`).catch((error) =>
      this.feed.notify(`fetch ${id}`, `${pullRequest.url} is merged, but ${base} was not fetched. ${messageOf(error)}`),
    );
    // Someone else may have added to the pull request, or rebased it.
    if (!(await git.commit(mergedHead))) await fetchRef(git, source, `refs/pull/${number}/head`);
    await lives.locked(id, async () => {
      const task = records.get(id) && (await this.#saved(id));
      // It cannot end in the middle of a step, so it is asked about again.
      if (!task || task.own.step || task.own.mergingInto) return;
      const taken = { name: mergedHead, commit: mergedHead, kind: 'commit', twin: null } as const;
      const { count } = await unmergedOf(repositoryAt(git.cwd, git.env), taken, task.head);
      const merged = count === 0 && !task.own.saveError ? { into: base, commit: mergeCommit ?? mergedHead } : null;
      await lives.apply(id, { type: 'pull-request', pullRequest, merged });
    });
  }
}
