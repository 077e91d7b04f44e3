import type { Total } from '../../../agents/logs/reader.ts';
import type { Tokens, Use } from '../../../protocol/contract/usage.ts';
import { sumBy, TOKEN_KINDS, totalOf } from '../../../protocol/tokens.ts';
import type { Catalog } from './catalog.ts';
import type { IndexDatabase } from './database.ts';
import type { Home, IndexedLog } from './log.ts';
import type { Prices } from './prices.ts';
import { includes, type Selection } from './selection.ts';

/** Every time zone's days start on a multiple of this. */
const QUARTER_HOUR = 900_000;

/** What was used on one day, in one directory, by one agent with one model. */
export type Spent = Omit<Use, 'workspace' | 'task'> & { cwd: string | null; selection: string | null };

export interface SpendingQuery {
  since: number;
  timeZone: string;
  prices: Prices;
  /** By default, all. */
  logs?: IndexedLog[];
  /** What is used counts for the latest of these that includes it. */
  selections?: Selection[] | undefined;
}

/** A damaged record must not spoil every sum, or make one too large to read. */
export const isCredible = (tokens: Total): boolean =>
  TOKEN_KINDS.every((kind) => Number.isInteger(tokens[kind]) && tokens[kind] >= 0 && tokens[kind] < 1e11);

// A reply that forks have copied counts for the oldest log that has it. The replies in a group have the same rates.
const tokensSql = (filter: string, tierStarts: number[]) => `
  SELECT log, at / ${QUARTER_HOUR} AS quarter, model, sum(input) AS input, sum(output) AS output,
    sum(cacheRead) AS cacheRead, sum(cacheWrite) AS cacheWrite, sum(costUsd) AS costUsd,
    sum(cacheWriteForHour) AS cacheWriteForHour, max(promptTokens) AS promptTokens
  FROM (SELECT spending.*, min(created) FROM spending JOIN logs ON number = log ${filter} GROUP BY key)
  WHERE at >= ? GROUP BY log, quarter, model, ${tierStarts.map((start) => `(promptTokens > ${start})`).join(' + ')}`;

// A running cost counts for what it adds to the last one after any reply in its log, be that its own or its parent's.
const runningCostsSql = (filter: string) => `
  SELECT log, at / ${QUARTER_HOUR} AS quarter, NULL AS model, 0 AS input, 0 AS output, 0 AS cacheRead, 0 AS cacheWrite,
    0 AS cacheWriteForHour, 0 AS promptTokens,
    totalUsd - coalesce((
      SELECT max(earlier.totalUsd) FROM spending JOIN running_costs AS earlier USING (key)
      WHERE spending.log = cost.log AND earlier.totalUsd < cost.totalUsd), 0) AS costUsd
  FROM (
    SELECT running_costs.*, min(created) FROM running_costs JOIN logs ON number = log ${filter} GROUP BY key, totalUsd
  ) AS cost
  WHERE at >= ?`;

interface Sums extends Omit<Tokens, 'unpricedTokens' | 'estimatedCostUsd'> {
  log: number;
  quarter: number;
  model: string | null;
  cacheWriteForHour: number;
  /** The longest prompt among them, or 0 where nobody knows it. */
  promptTokens: number;
}

function repliesSince(database: IndexDatabase, { since, prices, logs }: SpendingQuery): Sums[] {
  const filter = logs ? 'WHERE log IN (SELECT value FROM json_each(?))' : '';
  const values = logs ? [JSON.stringify(logs.map(({ number }) => number)), since] : [since];
  const queries = [tokensSql(filter, prices.tierStarts), runningCostsSql(filter)];
  return queries.flatMap((sql) => database.all<Sums>(sql, ...values));
}

/** The totals of the agents that keep nothing finer. */
const totalsSince = (catalog: Catalog, { since, logs }: SpendingQuery): Sums[] =>
  (logs ?? [...catalog.logs.values()]).flatMap((log) => {
    const { total, modifiedAt } = log.found;
    const at = catalog.about(log).updatedAt ?? modifiedAt;
    if (!total || !isCredible(total) || at < since || totalOf(total) === 0) return [];
    return {
      ...total,
      model: total.model ?? null,
      costUsd: total.costUsd ?? null,
      cacheWriteForHour: 0,
      promptTokens: 0,
      log: log.number,
      quarter: Math.floor(at / QUARTER_HOUR),
    };
  });

/** Gives the id of the selection that a log's use in a quarter of an hour counts for. */
function selector(catalog: Catalog, selections: Selection[] = []) {
  const latestFirst = selections.toSorted((a, b) => b.since - a.since);
  const byHome = new Map<Home, Map<string | undefined, Selection[]>>();
  return (log: IndexedLog, quarter: number): string | null => {
    const [{ home }, { cwd }] = [log.found, catalog.about(log)];
    const byFolder = byHome.get(home) ?? new Map<string | undefined, Selection[]>();
    const fitting = byFolder.get(cwd) ?? latestFirst.filter((selection) => includes(selection, home, cwd));
    byHome.set(home, byFolder.set(cwd, fitting));
    return fitting.find(({ since }) => since < (quarter + 1) * QUARTER_HOUR)?.id ?? null;
  };
}

export function spendingSince(database: IndexDatabase, catalog: Catalog, query: SpendingQuery): Spent[] {
  const logs = [...catalog.logs.values()];
  const covered = new Set(logs.flatMap(({ progress }) => progress.known.covers ?? []));
  const byNumber = new Map(logs.map((log) => [log.number, log]));
  const date = new Intl.DateTimeFormat('en-CA', { timeZone: query.timeZone });
  const days = new Map<number, string>();
  const selectionOf = selector(catalog, query.selections);
  const spent = [...repliesSince(database, query), ...totalsSince(catalog, query)].flatMap((row): Spent | [] => {
    const { quarter, model, input, output, cacheRead, cacheWrite, costUsd, promptTokens } = row;
    const log = byNumber.get(row.log);
    if (!log) return [];
    const { id = '', cwd = null } = catalog.about(log);
    if (covered.has(id)) return [];
    const day = days.get(quarter) ?? date.format(quarter * QUARTER_HOUR);
    days.set(quarter, day);
    const { agent } = log.found.home;
    const estimatedCostUsd = query.prices.of(row, quarter * QUARTER_HOUR, promptTokens);
    const unpricedTokens = estimatedCostUsd === null ? totalOf(row) : 0;
    const selection = selectionOf(log, quarter);
    return {
      agent,
      cwd,
      selection,
      model,
      input,
      output,
      cacheRead,
      cacheWrite,
      costUsd,
      estimatedCostUsd,
      unpricedTokens,
      day,
    };
  });
  const totals = sumBy(spent, ({ day, agent, cwd, selection, model }) =>
    JSON.stringify([day, agent, cwd, selection, model]),
  );
  return [...totals.values()];
}
