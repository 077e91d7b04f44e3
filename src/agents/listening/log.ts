import { ownLog } from '../logs/own-log.ts';
import { readLog } from '../signals/log-tail.ts';
import type { Signal } from '../signals/signal.ts';
import type { Tracker } from '../tracker.ts';
import { jobOf, placeOf } from './place.ts';

/** The log is read this often while a turn runs, and for a few rounds after. An idle agent costs nothing. */
const ROUNDS = { everyMs: 300, after: 6 };

/** In a flood of reports, the log is read for them no more often than this. */
const FLOOD_MS = 20;

/** Follows the log of the root conversation. `readSignals` must come to `read`. */
export class LogFollower {
  #timer: NodeJS.Timeout | undefined;
  #rounds = 0;
  #readForReportAt = 0;

  constructor(
    private readonly tracker: Tracker,
    private readonly readSignals: () => void,
  ) {
    tracker.on('changed', () => this.#schedule());
    tracker.pane.on('status', () => tracker.tracked.conversation || this.expectMore());
    tracker.pane.on('closed', () => clearTimeout(this.#timer));
  }

  /** Something has happened that the log may tell of in a moment. */
  expectMore(): void {
    this.#rounds = ROUNDS.after;
  }

  readSoon(): void {
    this.#rounds ||= 1;
    this.#schedule();
  }

  readForReport(): void {
    const now = performance.now();
    if (now - this.#readForReportAt < FLOOD_MS) {
      this.expectMore();
      return;
    }
    this.#readForReportAt = now;
    this.read();
  }

  read(): void {
    const { tracker } = this;
    const { adapter, followed } = tracker;
    // Inside a sandbox processes have other ids.
    if (!tracker.pane.record.sandbox) this.#findConversation();
    const { conversation, title, turn, since } = tracker.tracked;
    if (!adapter?.fromLog || !conversation || tracker.unheard) return;
    // With its title turned off, such a log would tell of turns and never of requests.
    if (adapter.fromTitle && !title) return;
    const place = placeOf(tracker);
    const named = conversation.log && ownLog(adapter, place, conversation.log);
    const found = named || adapter.findLog?.(conversation.id, place, jobOf(tracker));
    // A sandbox can report any id, such as one that climbs out of its home.
    const path = found && tracker.pane.record.sandbox ? ownLog(adapter, place, found) : found;
    if (!path) return;
    if (!named) tracker.hear('log', () => [{ type: 'conversation', id: conversation.id, log: path }]);
    const { records, place: next } = readLog(followed.log?.path === path ? followed.log : { path, offset: 0 });
    followed.log = next;
    // A turn is older than its launch only if the clock has been set back.
    const began = Math.min(since, turn.startedAt || since);
    // A log that was resumed holds turns from before this launch, of which only the facts and the task list still hold.
    const current = ({ type, at = turn.startedAt }: Signal) => type === 'facts' || type === 'step' || at >= began;
    for (const record of records) tracker.hear('log', () => adapter.fromLog?.(record).filter(current) ?? []);
  }

  #findConversation(): void {
    const { tracker } = this;
    const { adapter, tracked } = tracker;
    const id = adapter?.findConversation?.(placeOf(tracker), jobOf(tracker));
    if (!id || id === tracked.conversation?.id) return;
    const ready: Signal[] = tracked.conversation && adapter?.switchesInATurn ? [{ type: 'ready' }] : [];
    tracker.hear('log', () => [{ type: 'conversation', id, certain: true }, ...ready]);
  }

  #schedule(): void {
    const { adapter, tracked } = this.tracker;
    if (tracked.turn.running || tracked.title === 'working') this.expectMore();
    if (this.#rounds === 0 || !adapter?.fromLog || !(tracked.conversation || adapter.findConversation)) return;
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.#rounds--;
      this.readSignals();
    }, ROUNDS.everyMs);
  }
}
