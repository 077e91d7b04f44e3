import type { Tokens, Use } from '../../../protocol/contract/usage.ts';
import { sumBy } from '../../../protocol/tokens.ts';

/** As many as can be told apart by pattern. */
export const MOST_SERIES = 6;

export interface Series {
  /** The agent, the workspace or the task. */
  key: string;
  total: Tokens;
  /** The measure on each day. */
  values: number[];
  /** What was used on each day, if anything. */
  sums: (Tokens | undefined)[];
}

export interface ChartedSeries {
  key?: string;
  title: string;
  values: number[];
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
  const groups = new Map<string, Use[]>();
  for (const use of shown) if (!groups.get(keyOf(use))?.push(use)) groups.set(keyOf(use), [use]);
  return [...groups]
    .flatMap(([key, own]) => {
      const daily = sumBy(own, ({ day }) => day);
      const sums = days.map((day) => daily.get(day));
      const values = sums.map((sum) => (sum ? measure(sum) : 0));
      return [...sumBy(own, () => '').values()].map((total) => ({ key, total, values, sums }));
    })
    .sort((a, b) => measure(b.total) - measure(a.total));
}

/** No more than have a pattern. The last then stands for all the rest. */
export function charted(series: (Series & { title: string })[]): ChartedSeries[] {
  if (series.length <= MOST_SERIES) return series;
  const rest = series.slice(MOST_SERIES - 1);
  const values = rest[0]?.values.map((_, day) => rest.reduce((sum, { values }) => sum + (values[day] ?? 0), 0)) ?? [];
  return [...series.slice(0, MOST_SERIES - 1), { title: `${rest.length} others`, values }];
}

/** The least round number that is no smaller, and whose half is round too. */
export function roundUp(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(value || 1));
  return unit * ([1, 1.2, 1.6, 2, 3, 4, 6, 8].find((step) => step * unit >= value) ?? 10);
}
