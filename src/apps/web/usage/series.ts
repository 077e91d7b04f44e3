import type { Tokens, Use } from '../../../protocol/contract/usage.ts';
import { sumBy } from '../../../protocol/tokens.ts';

/** As many as can be told apart by pattern. */
export const MOST_SERIES = 6;

export interface Series {
  /** The agent or the workspace. Null for all those that have no series of their own. */
  key: string | null;
  total: Tokens;
  /** The measure on each day. */
  values: number[];
  /** What was used on each day, if anything. */
  sums: (Tokens | undefined)[];
}

/** The last `count` days in this browser's time zone, oldest first, as in 2027-01-31. */
export function lastDays(count: number, today = new Date()): string[] {
  return Array.from({ length: count }, (_, index) =>
    new Date(Date.UTC(today.getFullYear(), today.getMonth(), today.getDate() - count + 1 + index))
      .toISOString()
      .slice(0, 10),
  );
}

/** Largest first. */
export function seriesOf(
  uses: Use[],
  days: string[],
  keyOf: (use: Use) => string,
  measure: (tokens: Tokens) => number,
): Series[] {
  const shown = uses.filter(({ day }) => days.includes(day));
  const ranked = [...sumBy(shown, keyOf)].sort(([, a], [, b]) => measure(b) - measure(a)).map(([key]) => key);
  const own = ranked.length > MOST_SERIES ? ranked.slice(0, MOST_SERIES - 1) : ranked;
  return [...own, null].flatMap((key) => {
    const mine = shown.filter((use) => (key === null ? !own.includes(keyOf(use)) : keyOf(use) === key));
    const [total] = sumBy(mine, () => '').values();
    const daily = sumBy(mine, ({ day }) => day);
    const sums = days.map((day) => daily.get(day));
    const values = sums.map((sum) => (sum ? measure(sum) : 0));
    return total ? { key, total, values, sums } : [];
  });
}

/** The least round number that is no smaller, and whose half is round too. */
export function roundUp(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(value || 1));
  return unit * ([1, 1.2, 1.6, 2, 3, 4, 6, 8].find((step) => step * unit >= value) ?? 10);
}
