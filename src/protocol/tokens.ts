import type { Tokens } from './contract/usage.ts';

export const TOKEN_KINDS = ['input', 'output', 'cacheRead', 'cacheWrite'] as const;

export const totalOf = (tokens: Record<(typeof TOKEN_KINDS)[number], number>): number =>
  TOKEN_KINDS.reduce((sum, kind) => sum + tokens[kind], 0);

/** Adds up the rows that share a key. Each sum has the other fields of its first row. */
export function sumBy<Row extends Tokens>(rows: Iterable<Row>, keyOf: (row: Row) => string): Map<string, Row> {
  const sums = new Map<string, Row>();
  for (const row of rows) {
    const key = keyOf(row);
    const sum = sums.get(key);
    if (!sum) sums.set(key, { ...row });
    else {
      for (const kind of TOKEN_KINDS) sum[kind] += row[kind];
      for (const cost of ['costUsd', 'estimatedCostUsd'] as const)
        if (row[cost] !== null) sum[cost] = (sum[cost] ?? 0) + row[cost];
      sum.unpricedTokens += row.unpricedTokens;
    }
  }
  return sums;
}
