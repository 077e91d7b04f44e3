// Gathers the signals of one pane, in an order that keeps them consistent, and gives them to its tracker.

import { messageOf } from '../../protocol/errors.ts';
import type { Tracker } from '../tracker.ts';
import { HookReports } from './hooks.ts';
import { InBandReports } from './in-band.ts';
import { JobWatch } from './job.ts';
import { LogFollower } from './log.ts';
import { followSilence } from './silence.ts';
import { TitleFilter } from './title.ts';
import { TrustDialog } from './trust.ts';

export class Listener {
  readonly hooks: HookReports;
  readonly #job: JobWatch;
  readonly #log: LogFollower;
  #gathering = false;

  constructor(private readonly tracker: Tracker) {
    const { pane } = tracker;
    this.#job = new JobWatch(tracker);
    this.hooks = new HookReports(tracker, this.#job, () => this.readSignals());
    this.#log = new LogFollower(tracker, () => this.readSignals());
    new InBandReports(tracker, this.#job, () => this.#gather(() => this.#log.readForReport()));
    const titles = new TitleFilter(tracker, (signals, phase) => {
      if (phase !== 'working') this.#gather();
      tracker.hear('title', () => signals);
      this.#log.expectMore();
      tracker.commit();
    });
    followSilence(tracker);

    const trust = new TrustDialog(tracker, (title) => titles.take(title));
    pane.on('title', (title) => {
      this.#job.checkSpeaker();
      trust.take(title);
      // A title may name another conversation.
      if (tracker.adapter?.findConversation && !tracker.tracked.turn.running) this.#log.readSoon();
    });
    pane.on('resumed', () => this.#resumed());
    tracker.on('due', () => {
      this.#job.noteProgress();
      this.readSignals();
    });
    tracker.commit();
  }

  /** Takes in all that the agent has said so far, by any route. What it wrote to its terminal came first. */
  readSignals(): void {
    const { pane } = this.tracker;
    if (pane.closed || this.#gathering) return;
    pane.pump?.readAll();
    this.#gather();
    this.tracker.commit();
  }

  #resumed(): void {
    const { running, record } = this.tracker.pane;
    if (!running) this.#job.exited();
    else if (record.job === 'agent' && this.tracker.tracked.agent === null) this.#job.launched();
    if (this.tracker.tracked.agent === null) return;
    this.#job.check();
    this.readSignals();
  }

  #gather(readLog = () => this.#log.read()): void {
    this.#gathering = true;
    try {
      this.hooks.read();
      if (!this.tracker.pane.asleep) readLog();
    } catch (error) {
      this.tracker.note('hook', `could not be read: ${messageOf(error)}`);
    } finally {
      this.#gathering = false;
    }
  }
}
