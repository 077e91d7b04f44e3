import { join } from 'node:path';
import { messageOf } from '../../protocol/errors.ts';
import type { Signal } from '../signals/signal.ts';
import { type Report, Spool } from '../signals/spool.ts';
import type { ReducerState } from '../state/reducer-state.ts';
import type { Tracker } from '../tracker.ts';
import type { JobWatch } from './job.ts';
import { jobOf, placeOf } from './place.ts';

export const reportsFolder = (paneFolder: string): string => join(paneFolder, 'reports');

/** A hook that meant to wait for a reply may have had no way to. Its request is then answered by keys. */
const withoutReply = (signal: Signal): Signal =>
  signal.type === 'ask' && signal.ask.awaitsReply ? { ...signal, ask: { ...signal.ask, awaitsReply: false } } : signal;

/** Takes in the reports that a pane's hooks leave, and replies to those that wait. `readSignals` must come to `read`. */
export class HookReports {
  #spool: Spool | undefined;

  constructor(
    private readonly tracker: Tracker,
    private readonly job: JobWatch,
    private readonly readSignals: () => void,
  ) {
    const { pane } = tracker;
    if (pane.running) this.#open();
    pane.on('started', () => this.#open());
    pane.on('closed', () => this.#spool?.close());
    tracker.on('reduced', (before) => this.#release(before));
  }

  read(): void {
    this.#spool?.drain((report) => this.#take(report));
  }

  /** False if that report's hook does not wait. An empty reply lets it go. */
  reply(report: string, text: string): boolean {
    return this.#spool?.reply(report, text) ?? false;
  }

  /** False if the agent's plugin did not take it in that time, and so never will. */
  async offerPrompt(text: string, withinMs: number): Promise<boolean> {
    return (await this.#spool?.offerPrompt(text, withinMs)) ?? false;
  }

  #open(): void {
    try {
      this.#spool ??= new Spool(reportsFolder(this.tracker.pane.exchangeFolder), this.readSignals);
    } catch (error) {
      this.tracker.note('hook', `cannot be heard: ${messageOf(error)}`);
    }
  }

  #take({ id, adapter: sender, event, at, payload, awaitsReply }: Report): void {
    const { tracker } = this;
    if (id === tracker.followed.lastReport) return;
    tracker.followed.lastReport = id;
    this.job.checkSpeaker();
    const { adapter } = tracker;
    if (adapter?.id === sender && !this.#isShowing(payload)) tracker.note('hook', event, "another conversation's");
    else if (adapter?.id === sender) {
      if (payload === undefined) tracker.note('hook', event, 'its payload is not JSON, or is over the limit of 1 MB');
      const signals = () => adapter.fromHook?.(event, payload) ?? [];
      tracker.hear('hook', () => (awaitsReply ? signals() : signals().map(withoutReply)), { at, from: id });
    } else tracker.note('hook', `${sender} ${event}`, adapter ? "a nested agent's" : 'no such agent runs');
    if (!tracker.tracked.asks.some(({ report }) => report === id)) this.reply(id, '');
    tracker.save();
  }

  #isShowing(payload: unknown): boolean {
    const { tracker } = this;
    // Inside a sandbox processes have other ids.
    if (tracker.pane.record.sandbox) return true;
    return tracker.adapter?.isShowing?.(payload, placeOf(tracker), jobOf(tracker)) ?? true;
  }

  /** A hook whose request was answered in the pane would otherwise wait for good. */
  #release(before: ReducerState): void {
    const { asks } = this.tracker.tracked;
    for (const { report, awaitsReply } of before.asks) {
      if (awaitsReply && !asks.some((ask) => ask.report === report)) this.reply(report, '');
    }
  }
}
