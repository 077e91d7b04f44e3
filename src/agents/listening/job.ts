import { descendants, type ProcessInfo, processes, signal } from '../../platform/processes.ts';
import { isInteractiveShell } from '../../platform/programs.ts';
import type { Adapter } from '../adapter.ts';
import { adapterById } from '../profiles.ts';
import { NO_JOB, type Tracker } from '../tracker.ts';
import { Crashes } from './crashes.ts';
import { recognise } from './recognise.ts';

/** A job's first look may catch it between fork and exec, or in a launcher, so it gets more. */
const LOOKS = { count: 6, everyMs: 300 };

/** After this many, a job that speaks is looked at no more often than `LOOKS` says. */
const MOST_LOOKS = 30;

/** A hidden pane's report may be read this long after it was written. */
const REPORT_LAG_MS = 200;

/** Follows which agent runs in a pane: the one that it was launched with, or one that was typed into its shell. */
export class JobWatch {
  #group = 0;
  #looks = 0;
  #lookedAt = 0;
  readonly #crashes: Crashes;
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly tracker: Tracker) {
    const { pane } = tracker;
    this.#crashes = new Crashes(tracker);
    pane.on('flowed', () => this.check());
    // Nothing else would end a state that a shell holds.
    pane.on('typed', (bytes) => tracker.followed.ofShell && bytes.includes(0x0d) && this.exited());
    pane.on('started', () => this.launched());
    pane.on('job-ended', () => {
      if (pane.asleep) return;
      this.#crashes.launchEnded();
      this.exited();
    });
    pane.on('closed', () => clearTimeout(this.#timer));
    pane.on('plain-retry', () => {
      tracker.note('process', 'the CLI failed with hooks added, and was started again without');
      tracker.commit();
    });
  }

  start(agent: string, adapter: Adapter | undefined, { anchored, group }: { anchored: boolean; group: number }): void {
    this.#crashes.forget();
    const ofShell = group > 0 && isInteractiveShell(processes.arguments(group));
    Object.assign(this.tracker.followed, NO_JOB, { adapter: adapter?.id ?? null, group, ofShell });
    this.tracker.apply({ type: 'started', agent, anchored, source: 'process', at: Date.now() });
  }

  launched(): void {
    const { launched } = this.tracker.pane.record;
    if (!launched) return;
    const { agent, adapter, conversation: id } = launched;
    this.start(agent, adapterById(adapter), { anchored: true, group: 0 });
    if (id) this.tracker.hear('process', () => [{ type: 'conversation', id }]);
    this.tracker.commit();
  }

  exited(): void {
    const { tracker } = this;
    if (tracker.tracked.agent === null) return;
    tracker.apply({ type: 'exited', source: 'process', at: Date.now() });
    Object.assign(tracker.followed, NO_JOB);
    tracker.commit();
  }

  /** An agent that was typed into a shell is known by its process, and cannot say that it has been killed. */
  check(): void {
    const { record, pty, running } = this.tracker.pane;
    const { followed, tracked } = this.tracker;
    if (record.job === 'agent' || record.sandbox || !running) return;
    if (tracked.agent !== null && this.#hasVanished()) {
      this.#crashes.jobVanished();
      this.exited();
    }
    // Only a shell moves from job to job.
    if (record.job === 'command' && this.#group > 0 && this.#group !== record.pid) return;
    const group = pty?.foreground ?? 0;
    const aside = this.tracker.tracked.anchored && group !== followed.group;
    if (aside !== followed.aside) {
      followed.aside = aside;
      this.tracker.commit();
    }
    if (group === this.#group) return;
    clearTimeout(this.#timer);
    [this.#group, this.#looks] = [group, 0];
    this.#look();
  }

  /**
   * For a job that has just spoken, and so is past its start. What it said would be lost if it waited for the next look:
   * an agent may set its title only once, and may be stopped before then.
   */
  checkSpeaker(): void {
    this.check();
    const now = performance.now();
    if (this.tracker.tracked.agent !== null || this.#looks === 0) return;
    // A program that is no agent may set its title all the time.
    if (this.#looks > MOST_LOOKS && now - this.#lookedAt < LOOKS.everyMs) return;
    clearTimeout(this.#timer);
    this.#look();
  }

  /** Where no signal tells of tools, a process that this turn started stands for one, so that a long build is no stall. */
  noteProgress(): void {
    const { tracked, followed, pane } = this.tracker;
    const isTool = ({ pid, parent, startedAt }: ProcessInfo) =>
      parent !== pane.record.pid && pid !== followed.group && startedAt > tracked.turn.startedAt - REPORT_LAG_MS;
    if (tracked.tools === null && tracked.turn.running && descendants(pane.record.pid).some(isTool)) {
      this.tracker.apply({ type: 'progress', source: 'process', at: Date.now() });
    }
  }

  /** What a dead agent started may linger in its process group. */
  #hasVanished(): boolean {
    const { followed, tracked, pane } = this.tracker;
    const { group } = followed;
    if (group === 0) return false;
    return !signal(-group, 0) || (tracked.anchored && pane.pty?.foreground !== group && !processes.one(group));
  }

  #look(): void {
    this.#lookedAt = performance.now();
    const adapter = recognise(this.#group);
    if (adapter && (this.tracker.tracked.agent !== adapter.id || this.tracker.followed.group !== this.#group)) {
      this.start(adapter.id, adapter, { anchored: true, group: this.#group });
      this.tracker.commit();
    } else if (!adapter && ++this.#looks < LOOKS.count) this.#timer = setTimeout(() => this.#look(), LOOKS.everyMs);
  }
}
