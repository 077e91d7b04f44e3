// How long things have been in the trash. The clock may be set at any time, also while no server runs, and that cannot be
// told from a long absence. So ages are added up from one count to the next, and a gap counts for a day at most.

import type { Stored } from '../../platform/store.ts';

export const LONGEST_GAP_MS = 86_400_000;

interface Count {
  at: number;
  /** By entry, in milliseconds. */
  ages: Record<string, number>;
}

type Dated = { id: string; at: string };

/** A jump back undoes a jump forward. */
const gapSince = (time: number) => Math.max(-LONGEST_GAP_MS, Math.min(Date.now() - time, LONGEST_GAP_MS));

export class Ages {
  constructor(private readonly stored: Stored<Count>) {}

  of(entry: Dated, last = this.stored.get()): number {
    const counted = last?.ages[entry.id];
    return Math.max(0, last && counted !== undefined ? counted + gapSince(last.at) : gapSince(Date.parse(entry.at)));
  }

  /** Gives their ages by id, and forgets all others. */
  count(entries: Dated[]): Count['ages'] {
    const last = this.stored.get();
    const ages = Object.fromEntries(entries.map((entry) => [entry.id, this.of(entry, last)]));
    if (last || entries.length > 0) this.stored.putOrRetry(entries.length > 0 ? { at: Date.now(), ages } : null);
    return ages;
  }
}
