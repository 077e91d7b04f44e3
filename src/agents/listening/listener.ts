// Gathers the signals of one pane, in an order that keeps them consistent, and gives them to its tracker.

import { basename, join } from 'node:path';
import { messageOf } from '../../protocol/errors.ts';
import { ADAPTERS } from '../adapters.ts';
import { parseStatus } from '../signals/program-status.ts';
import { type Report, Spool } from '../signals/spool.ts';
import type { Tracked } from '../state/tracked.ts';
import type { Tracker } from '../tracker.ts';
import { JobWatch } from './job.ts';
import { LogFollower } from './log.ts';
import { TitleFilter } from './title.ts';

/** Of the reports in one read, all count, but only this many are stored and published. So a flood of them stalls nobody. */
const MOST_PUBLISHED = 4;

export const reportsFolder = (paneFolder: string): string => join(paneFolder, 'reports');

export class Listener {
  spool: Spool | undefined;
  readonly #job: JobWatch;
  readonly #log: LogFollower;
  #gathering = false;

  constructor(private readonly tracker: Tracker) {
    const { pane } = tracker;
    if (pane.running) this.#openSpool();
    pane.on('started', () => this.#openSpool());
    this.#job = new JobWatch(tracker);
    this.#log = new LogFollower(tracker, () => this.catchUp());
    const titles = new TitleFilter(tracker, (signals, phase) => {
      if (phase !== 'working') this.#gather();
      tracker.hear('title', () => signals);
      this.#log.expectMore();
      tracker.commit();
    });

    pane.on('status', (body, following) => this.#status(body, following >= MOST_PUBLISHED));
    pane.on('title', (title) => {
      this.#job.checkAgain();
      titles.take(title);
    });
    pane.on('resumed', () => this.#resumed());
    pane.on('closed', () => this.spool?.close());
    tracker.on('reduced', (before) => this.#releaseHooks(before));
    tracker.on('due', () => {
      this.#job.noteProgress();
      this.catchUp();
    });
    tracker.commit();
  }

  /** Takes in all that the agent has said so far, by any route. What it wrote to its terminal came first. */
  catchUp(): void {
    const { pane } = this.tracker;
    if (pane.closed || this.#gathering) return;
    pane.pump?.catchUp();
    this.#gather();
    this.tracker.commit();
  }

  #openSpool(): void {
    const { folder } = this.tracker.pane;
    try {
      if (folder) this.spool ??= new Spool(reportsFolder(folder), () => this.catchUp());
    } catch (error) {
      this.tracker.note('hook', `cannot be heard: ${messageOf(error)}`);
    }
  }

  #resumed(): void {
    const { running, record } = this.tracker.pane;
    if (!running) this.#job.exited();
    else if (record.job === 'agent' && this.tracker.tracked.agent === null) this.#job.launched();
    if (this.tracker.tracked.agent === null) return;
    this.#job.check();
    this.catchUp();
  }

  #status(body: string, superseded: boolean): void {
    const report = parseStatus(body);
    const { tracker } = this;
    const { record, pty, running } = tracker.pane;
    if (!report || !running) return;
    this.#job.checkSpeaker();
    const sender = ADAPTERS.find(({ app }) => app === report.app);
    if (tracker.tracked.agent === null && report.state !== 'clear') {
      const program = (record.job === 'command' && basename(record.command[0] ?? '')) || 'program';
      this.#job.start(sender?.id ?? report.app ?? program, sender, { anchored: false, group: pty?.foreground ?? 0 });
    }
    const nested = tracker.tracked.anchored && sender && tracker.adapter && sender !== tracker.adapter;
    if (tracker.unheard || nested) {
      tracker.note('in-band', `status ${report.state}`, nested ? "a nested agent's" : 'status reporting is off');
    } else {
      // Hooks and the log hold the details of a request or an ending, so they go first.
      if (report.state !== 'working' && !superseded) this.#gather();
      if (!tracker.tracked.conversation) this.#log.expectMore();
      tracker.apply({ type: 'status', report, source: 'in-band', at: Date.now() });
    }
    if (!superseded) tracker.commit();
  }

  #gather(): void {
    this.#gathering = true;
    try {
      this.spool?.drain((report) => this.#report(report));
      this.#log.read();
    } catch (error) {
      this.tracker.note('hook', `could not be read: ${messageOf(error)}`);
    } finally {
      this.#gathering = false;
    }
  }

  #report({ id, adapter: sender, event, at, payload }: Report): void {
    const { tracker } = this;
    if (id === tracker.followed.lastReport) return;
    tracker.followed.lastReport = id;
    this.#job.checkSpeaker();
    const { adapter } = tracker;
    if (adapter?.id === sender) {
      if (payload === undefined) tracker.note('hook', event, 'its payload is not JSON, or is over the limit of 1 MB');
      tracker.hear('hook', () => adapter.fromHook?.(event, payload) ?? [], { at, from: id });
    } else tracker.note('hook', `${sender} ${event}`, adapter ? "a nested agent's" : 'no such agent runs');
    if (!tracker.tracked.asks.some(({ report }) => report === id)) this.spool?.reply(id, '');
    tracker.save();
  }

  /** A hook whose request was answered in the pane would otherwise wait for good. */
  #releaseHooks(before: Tracked): void {
    const { asks } = this.tracker.tracked;
    for (const { report, awaitsReply } of before.asks) {
      if (awaitsReply && !asks.some((ask) => ask.report === report)) this.spool?.reply(report, '');
    }
  }
}
