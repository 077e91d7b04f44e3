import type { Tokens, Use } from '../../../protocol/contract/usage.ts';
import { sumBy, TOKEN_KINDS } from '../../../protocol/tokens.ts';
import type { Catalog } from './catalog.ts';
import type { IndexDatabase } from './database.ts';

/** Every time zone's days start on a multiple of this. */
const QUARTER_HOUR = 900_000;

/** What was used on one day, in one directory, by one agent with one model. */
export type Spent = Omit<Use, 'workspace'> & { cwd: string | null };

/** A damaged record must not spoil every sum, or make one too large to read. */
export const isCredible = (tokens: Omit<Tokens, 'costUsd'>): boolean =>
  TOKEN_KINDS.every((kind) => Number.isInteger(tokens[kind]) && tokens[kind] >= 0 && tokens[kind] < 1e11);

// A reply that forks have copied counts for the oldest log that has it.
const TOKENS = `
  SELECT log, at / ${QUARTER_HOUR} AS quarter, model, sum(input) AS input, sum(output) AS output,
    sum(cacheRead) AS cacheRead, sum(cacheWrite) AS cacheWrite, sum(costUsd) AS costUsd
  FROM (SELECT spending.*, min(created) FROM spending JOIN logs ON number = log GROUP BY key)
  WHERE at >= ? GROUP BY log, quarter, model`;

// A running cost counts for what it adds to the last one after any reply in its log, be that its own or its parent's.
const RUNNING_COSTS = `
  SELECT log, at / ${QUARTER_HOUR} AS quarter, NULL AS model, 0 AS input, 0 AS output, 0 AS cacheRead, 0 AS cacheWrite,
    totalUsd - coalesce((
      SELECT max(earlier.totalUsd) FROM spending JOIN running_costs AS earlier USING (key)
      WHERE spending.log = cost.log AND earlier.totalUsd < cost.totalUsd), 0) AS costUsd
  FROM (SELECT running_costs.*, min(created) FROM running_costs JOIN logs ON number = log GROUP BY key, totalUsd) AS cost
  WHERE at >= ?`;

type Sums = Omit<Spent, 'day' | 'agent' | 'cwd'> & { log: number; quarter: number };

/** The totals of the agents that keep nothing finer. */
const totalsSince = (catalog: Catalog, since: number): Sums[] =>
  [...catalog.logs.values()].flatMap((log) => {
    const { total, modifiedAt } = log.found;
    const at = catalog.about(log).updatedAt ?? modifiedAt;
    if (!total || !isCredible(total) || at < since || TOKEN_KINDS.every((kind) => total[kind] === 0)) return [];
    return {
      ...total,
      model: total.model ?? null,
      costUsd: total.costUsd ?? null,
      log: log.number,
      quarter: Math.floor(at / QUARTER_HOUR),
    };
  });

export function spendingSince(database: IndexDatabase, catalog: Catalog, since: number, timeZone: string): Spent[] {
  const logs = [...catalog.logs.values()];
  const covered = new Set(logs.flatMap(({ progress }) => progress.known.covers ?? []));
  const byNumber = new Map(logs.map((log) => [log.number, log]));
  const date = new Intl.DateTimeFormat('en-CA', { timeZone });
  const days = new Map<number, string>();
  const rows = [TOKENS, RUNNING_COSTS].flatMap((sql) => database.all<Sums>(sql, since));
  const spent = [...rows, ...totalsSince(catalog, since)].flatMap((row) => {
    const { quarter, model, input, output, cacheRead, cacheWrite, costUsd } = row;
    const log = byNumber.get(row.log);
    if (!log) return [];
    const { id = '', cwd = null } = catalog.about(log);
    const day = days.get(quarter) ?? date.format(quarter * QUARTER_HOUR);
    days.set(quarter, day);
    const { agent } = log.found.home;
    return covered.has(id) ? [] : { agent, cwd, model, input, output, cacheRead, cacheWrite, costUsd, day };
  });
  const totals = sumBy(spent, ({ day, agent, cwd, model }) => JSON.stringify([day, agent, cwd, model]));
  return [...totals.values()];
}
