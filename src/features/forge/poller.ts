// When GitHub is asked again.

import { hurried } from '../../platform/hurry.ts';

type PollOutcome = 'changed' | 'quiet' | 'failed' | 'limited';

const MINUTE = 60_000;

/** News tends to follow news, so a change brings the wait back to the shortest. Anything else doubles it. */
const WAITS: Record<PollOutcome, { least: number; most: number }> = {
  changed: { least: MINUTE / 2, most: MINUTE / 2 },
  quiet: { least: MINUTE / 2, most: 5 * MINUTE },
  failed: { least: MINUTE, most: 30 * MINUTE },
  limited: { least: 15 * MINUTE, most: 60 * MINUTE },
};

function nextWait(lastMs: number, outcome: PollOutcome): number {
  const { least, most } = WAITS[outcome];
  return Math.min(most, Math.max(least, 2 * lastMs));
}

/** GitHub renews its allowance each hour, so a longer rest could only come from a wrong clock. */
const restFor = (until: number, now: number): number => Math.max(0, Math.min(until - now, 60 * MINUTE));

export interface PollResult {
  outcome: PollOutcome;
  /** No call is to be made before this time. */
  restUntil?: number;
}

/** Asks again and again, one call at a time, until `poll` gives null. That must not throw. */
export class Poller {
  #timer: NodeJS.Timeout | undefined;
  #waitMs = 0;
  #state: 'stopped' | 'waiting' | 'resting' | 'asking' | 'wanted-again' | 'halted' = 'stopped';

  constructor(private readonly poll: () => Promise<PollResult | null>) {}

  /** Asks at once, unless GitHub has asked for a rest. */
  hurry(): void {
    if (this.#state === 'asking') this.#state = 'wanted-again';
    else if (this.#state === 'stopped' || this.#state === 'waiting') this.#schedule('waiting', 0);
    this.#waitMs = 0;
  }

  halt(): void {
    this.#state = 'halted';
    clearTimeout(this.#timer);
  }

  #schedule(state: 'waiting' | 'resting', ms: number): void {
    this.#state = state;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(
      () => {
        this.#state = 'asking';
        void this.poll().then((result) => this.#goOn(result));
      },
      hurried('poll', ms),
    ).unref();
  }

  #goOn(result: PollResult | null): void {
    if (this.#state === 'halted') return;
    if (result) this.#waitMs = nextWait(this.#waitMs, result.outcome);
    const restMs = restFor(result?.restUntil ?? 0, Date.now());
    if (restMs > 0 || result?.outcome === 'limited') this.#schedule('resting', Math.max(restMs, this.#waitMs));
    else if (this.#state === 'wanted-again') this.#schedule('waiting', 0);
    else if (result) this.#schedule('waiting', this.#waitMs);
    else this.#state = 'stopped';
  }
}
