import type { Tokens } from './contract/usage.ts';

export const TOKEN_KINDS = ['input', 'output', 'cacheRead', 'cacheWrite'] as const;

export const totalOf = (tokens: Tokens): number => TOKEN_KINDS.reduce((sum, kind) => sum + tokens[kind], 0);

/** Adds up the rows that share a key. Each sum has the other fields of its first row. */
export function sumBy<Row extends Tokens>(rows: Iterable<Row>, keyOf: (row: Row) => string): Map<string, Row> {
  const sums = new Map<string, Row>();
  for (const row of rows) {
    const key = keyOf(row);
    const sum = sums.get(key);
    if (!sum) sums.set(key, { ...row });
    else {
      for (const kind of TOKEN_KINDS) sum[kind] += row[kind];
      if (row.costUsd !== null) sum.costUsd = (sum.costUsd ?? 0) + row.costUsd;
    }
  }
  return sums;
}
