import type { Signal } from '../signals/signal.ts';
import type { Tracker } from '../tracker.ts';
import { jobOf, placeOf } from './place.ts';

const OPENING_MS = 300;

/** Decides which of an agent's titles to believe, and passes on those that say something new. */
export class TitleFilter {
  /** Gives again a title that is not believed yet. */
  #held: NodeJS.Timeout | undefined;

  constructor(
    private readonly tracker: Tracker,
    private readonly believe: (signals: Signal[], phase: string | null | undefined) => void,
  ) {
    tracker.pane.on('closed', () => clearTimeout(this.#held));
  }

  take(title: string, { blinkOver = false } = {}): void {
    const { adapter, tracked } = this.tracker;
    const signals = adapter?.fromTitle?.(title) ?? [];
    const phase = signals.find((signal) => signal.type === 'phase')?.phase;
    if (adapter?.titleBlinkMs && !blinkOver && phase === 'working' && tracked.title === 'blocked') {
      this.#held ??= setTimeout(() => this.take(title, { blinkOver: true }), adapter.titleBlinkMs);
      return;
    }
    clearTimeout(this.#held);
    this.#held = undefined;
    const opens = phase === 'ready' && tracked.title === null;
    const atPrompt = opens ? (adapter?.isAtPrompt?.(placeOf(this.tracker), jobOf(this.tracker)) ?? true) : true;
    if (atPrompt !== true) {
      // Otherwise only a fresh title counts, since the CLI may be restarting.
      if (atPrompt === 'soon') this.#held = setTimeout(() => this.take(title), OPENING_MS);
      return;
    }
    // A spinner changes the title many times a second, and means the same each time.
    if (signals.length > 0 && phase !== tracked.title) this.believe(signals, phase);
  }
}
