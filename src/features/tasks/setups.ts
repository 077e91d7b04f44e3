import { PaddockError } from '../../protocol/errors.ts';
import type { JobOutcome } from './events.ts';
import type { TaskJobs } from './jobs.ts';
import type { Lives } from './lives.ts';
import type { TaskRecord } from './record.ts';
import type { TaskRecords } from './records.ts';
import type { SandboxCopies } from './sandbox-copies.ts';
import type { WorktreeMaker } from './worktree-maker.ts';

function assertPassed(outcome: JobOutcome): void {
  if (!outcome?.passed) throw new Error(outcome ? `Its set-up failed.\n${outcome.summary}` : 'Its set-up was stopped.');
}

/**
 * Runs a project's set-up in a task's checkout: before a queued task's first run, before its check if that would lack it, and
 * whenever the user asks.
 */
export class TaskSetups {
  readonly #underWay = new Map<string, Promise<JobOutcome>>();

  constructor(
    private readonly records: TaskRecords,
    private readonly lives: Lives,
    private readonly jobs: TaskJobs,
    private readonly copies: SandboxCopies,
    private readonly maker: WorktreeMaker,
  ) {}

  /** Follows those that an earlier server began. */
  start(): void {
    for (const { id, setup } of this.records.all) if (setup.state === 'running') this.#join(id).catch(() => {});
  }

  /** Throws, with why, unless the task is then set up. Call outside its lock. */
  async ensure(id: string): Promise<void> {
    const { records, jobs, copies } = this;
    const task = records.find(id);
    if (task.attended || task.setup.state === 'passed') return;
    if (!jobs.settingsOf(task).setup && !copies.areAllowed(task)) return this.#noteNotCopied(task);
    if (this.maker.isSetUpAsSpare(task.files)) return this.#noteSpare(id);
    assertPassed(await this.#join(id));
  }

  /**
   * For a task that is back from the trash, or began before the set-up was trusted. It throws as `ensure` does. An attended
   * task is left alone, since a set-up could overwrite what the user has edited there, such as `.env`.
   */
  async catchUp(task: TaskRecord): Promise<void> {
    const { id, attended, setup } = task;
    const lacksSetUp = !attended && setup.state === 'none' && this.jobs.settingsOf(task).setup;
    if (setup.state === 'running' || lacksSetUp) assertPassed(await this.#join(id));
  }

  /** What to add to a failed check, if a missing set-up may be why. */
  adviceFor(task: TaskRecord): string | null {
    const lacksSetUp = task.attended && task.own.lacksSetUp && this.jobs.settingsOf(task).setup;
    return lacksSetUp ? `Paddock has not set this checkout up. \`paddock task setup ${task.id}\` does that.` : null;
  }

  /** Gives the task as that leaves it. */
  async runAgain(id: string): Promise<TaskRecord> {
    const task = this.records.find(id);
    if (!this.copies.areAllowed(task)) this.jobs.lineOf(task, 'setup');
    if (task.status === 'queued')
      throw new PaddockError('refused', 'That task is queued, and is set up when it starts.');
    await this.#join(id);
    return this.records.find(id);
  }

  #join(id: string): Promise<JobOutcome> {
    const running = this.#underWay.get(id) ?? this.#run(id).finally(() => this.#underWay.delete(id));
    this.#underWay.set(id, running);
    return running;
  }

  async #run(id: string): Promise<JobOutcome> {
    const { records, lives, jobs } = this;
    const task = records.find(id);
    const { setup } = task;
    await this.#noteNotCopied(task);
    const { own } = await lives.locked(id, async () => (setup.state === 'running' ? task : lives.save(id)));
    const before = own.fingerprint?.loose ?? [];
    const pane = await lives.locked(id, async () => {
      const known = setup.state === 'running' ? setup.pane : null;
      try {
        return await jobs.paneFor(id, 'setup', known, () => jobs.settingsOf(task).setup ?? ':');
      } catch (error) {
        const { pane } = records.find(id).setup;
        if (pane) lives.store(id, { type: 'set-up', pane, outcome: null, before });
        throw error;
      }
    });
    const outcome = await jobs.outcomeOf(task, pane);
    await lives.locked(id, async () => {
      if (records.get(id)?.setup.pane !== pane.id) return;
      await lives.save(id);
      lives.store(id, { type: 'set-up', pane: pane.id, outcome, before });
    });
    return outcome;
  }

  /** It is saved first, so that the files which its set-up left do not count as its work. */
  #noteSpare(id: string): Promise<void> {
    const { lives } = this;
    return lives.locked(id, async () => {
      await lives.save(id);
      lives.store(id, { type: 'set-up', pane: null, outcome: { passed: true, summary: '' }, before: [] });
    });
  }

  async #noteNotCopied(task: TaskRecord): Promise<void> {
    const { records } = this;
    const notCopied = await this.copies.withheldFrom(task);
    records.note(task.id, { setup: { ...records.find(task.id).setup, notCopied } });
  }
}
