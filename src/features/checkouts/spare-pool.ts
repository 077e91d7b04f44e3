import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { Git } from '../../git/git.ts';
import type { Workspaces } from '../../launch/workspaces.ts';
import { KeyedLock } from '../../platform/concurrency.ts';
import type { Environment } from '../../platform/programs.ts';
import { messageOf } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import { printable } from '../../protocol/text.ts';
import type { Located, Repositories } from './repositories.ts';
import type { Setups } from './setup.ts';
import { setupStamp } from './setup-stamp.ts';
import type { SpareCheckout, Spares } from './spares.ts';

/** How often to see whether a project has new commits. More often would set a spare up again for each of a run of them. */
const LOOK_EVERY_MS = 60_000;

/** The agent that has just taken a spare gets the processor first. */
const REFILL_AFTER_MS = 2000;

const SHOWN_OUTPUT = 300;

const noticeId = (project: string) => `spare ${project}`;

interface Tended {
  /** That of the last caller, whose tools a set-up should find. It holds secrets, so it is never stored. */
  env: Environment | undefined;
  /** A set-up that failed is not tried again until its stamp changes, or the user starts more work. */
  failedStamp?: string;
}

/** One run of steps. It makes spares of one stamp only, or a copied file that keeps changing would never let it end. */
interface Round {
  stamp?: string;
}

/** Keeps as many spare checkouts ready as each project's `spares` asks for. */
export class SparePool {
  readonly #projects = new Map<string, Tended>();
  readonly #tending = new KeyedLock();
  /** The paths of spares that are being taken or changed. */
  readonly #busy = new Set<string>();
  readonly #running = new AbortController();

  constructor(
    private readonly spares: Spares,
    private readonly setups: Setups,
    private readonly repositories: Repositories,
    private readonly workspaces: Workspaces,
    private readonly feed: Feed,
    /** The time limit of a project's set-up. */
    private readonly minutesFor: (project: string) => number,
  ) {}

  start(): void {
    for (const project of new Set(this.spares.all.map(({ project }) => project))) void this.fill(project, undefined);
    setInterval(() => this.#tendOpen(), LOOK_EVERY_MS).unref();
    // A merge that is over may have moved the base.
    this.feed.subscribe(({ collection, value }) => collection === 'landings' && !value && this.#tendOpen());
  }

  halt(): void {
    this.#running.abort();
  }

  /** Makes, updates or deletes a project's spares until they are what its settings ask for. */
  fill(project: string, env: Environment | undefined): Promise<void> {
    this.#projects.set(project, { env });
    return this.#tend(project);
  }

  /** Offers `take` each spare whose set-up holds at that commit, and gives the path of the one it takes. `git` is in the project. */
  async offer(git: Git, commit: string, take: (spare: SpareCheckout) => Promise<boolean>): Promise<string | null> {
    const project = git.cwd;
    const settings = this.setups.inForce(project);
    if (!settings.spares) return null;
    setTimeout(() => this.fill(project, git.env), REFILL_AFTER_MS);
    const stamp = await setupStamp(git, settings, commit);
    for (const { path } of this.#sparesOf(project)) {
      const isTaken = await this.#holding(path, async (spare) => {
        if (spare.status === null || spare.stamp !== stamp || !existsSync(path)) return false;
        if (!(await this.spares.isInUse(git, spare))) return take(spare);
        await this.spares.discard(git, spare);
        return false;
      });
      if (isTaken) return path;
    }
    return null;
  }

  #sparesOf(project: string): SpareCheckout[] {
    return this.spares.all.filter((spare) => spare.project === project);
  }

  /** Does nothing if that is no longer a spare, or another step has it. */
  async #holding<T>(path: string, step: (spare: SpareCheckout) => Promise<T>): Promise<T | undefined> {
    const spare = this.spares.at(path);
    if (!spare || this.#busy.has(path)) return undefined;
    this.#busy.add(path);
    return step(spare).finally(() => this.#busy.delete(path));
  }

  /** A set-up's pane would open a workspace that the user has closed. */
  #tendOpen(): void {
    for (const project of this.#projects.keys())
      if (!existsSync(project) || this.workspaces.at(project)) void this.#tend(project);
  }

  #tend(project: string): Promise<void> {
    const { signal } = this.#running;
    return this.#tending.hold(project, async () => {
      const tended = this.#projects.get(project);
      const round: Round = {};
      try {
        // The project may have changed during a step, so each starts from a new look.
        while (tended && !signal.aborted && (await this.#step(project, tended, round)));
      } catch (error) {
        if (!signal.aborted) this.#reportFailure(project, messageOf(error));
      }
    });
  }

  /** Says whether there may be more to do. */
  async #step(project: string, tended: Tended, round: Round): Promise<boolean> {
    const { spares } = this;
    const settings = existsSync(project) ? this.setups.inForce(project) : {};
    const own = this.#sparesOf(project).filter(({ path }) => !this.#busy.has(path));
    const located = settings.spares ? await this.repositories.locate({ checkout: project, env: tended.env }) : null;
    const commit = located?.worktree.head;
    if (!located || !commit) {
      for (const { path } of own) await this.#holding(path, (spare) => spares.discard(Git.at(path), spare));
      if (!located && this.#projects.get(project) === tended) this.#projects.delete(project);
      return false;
    }

    const { git } = located.checkout;
    const stamp = await setupStamp(git.in(project), settings, commit);
    const wanted = settings.spares ?? 0;
    const current = own.filter((spare) => spare.stamp === stamp && existsSync(spare.path)).slice(0, wanted);
    const unwanted = own.find((spare) => !current.includes(spare));
    const unready = current.find((spare) => spare.status === null || spare.commit !== commit);
    if (unwanted) await this.#holding(unwanted.path, (spare) => spares.discard(git, spare));
    else if (unready) await this.#holding(unready.path, (spare) => this.#makeReady(located, spare, commit, tended));
    else if (current.length < wanted && tended.failedStamp !== stamp && (round.stamp ?? stamp) === stamp) {
      round.stamp = stamp;
      await spares.make(located, settings, { project, commit, stamp }).catch((error) => {
        tended.failedStamp = stamp;
        this.#reportFailure(project, messageOf(error));
      });
    } else return false;
    return true;
  }

  async #makeReady({ checkout: { git } }: Located, spare: SpareCheckout, commit: string, tended: Tended) {
    const { spares } = this;
    if (spare.status !== null) {
      if (await spares.isInUse(git, spare)) return spares.discard(git, spare);
      return spares.moveTo(git, spare, commit).catch(() => spares.discard(git, { ...spare, status: null }));
    }
    const ending = await spares.awaitSetup(git, spare, this.minutesFor(spare.project), this.#running.signal);
    if (typeof ending !== 'string' && ending.exitCode === 0) return this.feed.report(noticeId(spare.project), null);
    if (ending !== 'lost') tended.failedStamp = spare.stamp;
    if (typeof ending !== 'string')
      this.#reportFailure(spare.project, `Its set-up failed: ${ending.output.slice(-SHOWN_OUTPUT)}`);
    await spares.discard(git, spare);
  }

  #reportFailure(project: string, why: string): void {
    this.feed.notify(noticeId(project), printable(`No spare checkout of ${basename(project)} could be made. ${why}`));
  }
}
