import { messageOf, PaddockError } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import { assertMay } from './actions.ts';
import type { JobOutcome } from './events.ts';
import type { TaskJobs } from './jobs.ts';
import type { Lives } from './lives.ts';
import type { Presence } from './presence.ts';
import type { TaskRecord } from './record.ts';
import type { TaskRecords } from './records.ts';
import type { SandboxSpecs } from './sandbox-specs.ts';
import type { TaskSetups } from './setups.ts';

/** Runs the checks that tasks ask for, in their own checkouts, a few at a time and in the order of asking. */
export class TaskChecks {
  readonly #waiting = new Set<string>();
  readonly #running = new Set<string>();
  #isStarted = false;

  constructor(
    private readonly records: TaskRecords,
    private readonly lives: Lives,
    private readonly jobs: TaskJobs,
    private readonly setups: TaskSetups,
    private readonly presence: Presence,
    private readonly specs: SandboxSpecs,
    feed: Feed,
  ) {
    records.on('changed', (id) => this.#notice(id));
    feed.subscribe(({ collection }) => collection === 'settings' && queueMicrotask(() => this.#fill()));
  }

  start(): void {
    // Those that an earlier server began keep their places.
    const wanting = this.records.all.filter(({ own }) => own.checking);
    for (const { id } of [...wanting.filter(({ check }) => check.pane), ...wanting]) this.#waiting.add(id);
    this.#isStarted = true;
    this.#fill();
  }

  /** Runs it now, unless it runs already, and gives the task as that leaves it. */
  async run(id: string, signal: AbortSignal): Promise<TaskRecord> {
    const { records, lives, jobs } = this;
    await lives.locked(id, async () => {
      const task = records.find(id);
      assertMay(task, 'check');
      jobs.lineOf(task, 'check');
      const { own } = await lives.save(id);
      if (own.saveError) throw new PaddockError('refused', own.saveError);
      if (!own.fingerprint) throw new PaddockError('refused', 'That task has never run, so it has no files to check.');
      lives.store(id, { type: 'check-wanted' });
    });
    return records.until(id, ({ own }) => !own.checking, signal);
  }

  #notice(id: string): void {
    if (!this.records.get(id)?.own.checking || this.#running.has(id)) return;
    this.#waiting.add(id);
    queueMicrotask(() => this.#fill());
  }

  #fill(): void {
    for (const id of this.#waiting) {
      if (!this.#isStarted || this.jobs.isHalted || this.#running.size >= this.specs.checkLimit) return;
      this.#waiting.delete(id);
      this.#running.add(id);
      this.#check(id)
        .catch((error) => this.jobs.isHalted || console.error(error))
        .finally(() => {
          this.#running.delete(id);
          this.#notice(id);
          this.#fill();
        });
    }
  }

  async #check(id: string): Promise<void> {
    const { records, lives, jobs } = this;
    const setupFailure = await this.#setUp(id);
    const started = await lives.locked(id, async () => {
      const task = records.get(id);
      if (!task?.own.checking || jobs.isHalted) return null;
      const line = () => {
        if (setupFailure) throw new Error(setupFailure);
        return jobs.lineOf(task, 'check');
      };
      try {
        return { task, pane: await jobs.paneFor(id, 'check', task.check.pane, line) };
      } catch (error) {
        // No agent can mend that, so nothing is handed back.
        const { pane } = records.find(id).check;
        const outcome = { passed: false, summary: `The check could not be started. ${messageOf(error)}` };
        if (pane) await lives.apply(id, { type: 'checked', pane, outcome, userIsThere: true });
        return null;
      }
    });
    if (started) await this.#conclude(id, started.pane.id, await jobs.outcomeOf(started.task, started.pane));
  }

  /** Gives why a set-up that the check needed did not pass, or null. */
  async #setUp(id: string): Promise<string | null> {
    const task = this.records.get(id);
    if (!task?.own.checking || task.check.pane) return null;
    return this.setups.catchUp(task).then(() => null, messageOf);
  }

  #conclude(id: string, pane: string, ending: JobOutcome): Promise<void> {
    const { records, lives, presence } = this;
    return lives.locked(id, async () => {
      if (records.get(id)?.own.checking?.pane !== pane) return;
      const task = await lives.save(id);
      const advice = ending?.passed === false && this.setups.adviceFor(task);
      const outcome = advice ? { ...ending, summary: `${ending.summary}\n\n${advice}` } : ending;
      await lives.apply(id, { type: 'checked', pane, outcome, userIsThere: presence.isUserAt(task) });
    });
  }
}
