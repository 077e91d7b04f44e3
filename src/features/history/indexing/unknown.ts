// Counts what the readers do not understand, so that an agent's next format does not go unnoticed.

import type { NotUnderstood } from '../../../protocol/conversation.ts';
import type { Catalog } from './catalog.ts';
import { type IndexDatabase, RECORDS_PER_LOG } from './database.ts';
import { isBehind } from './log.ts';
import { isCredible } from './spending.ts';

const NAMED_KINDS = 5;
const KIND_LENGTH = 60;

/** `id` is a record's, or the first of its log. */
export function countUnknown(database: IndexDatabase, id: number, kind: string): void {
  const sql = 'INSERT INTO unknown VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET count = count + 1';
  database.run(sql, id, kind.slice(0, KIND_LENGTH));
}

export function notUnderstood(database: IndexDatabase, catalog: Catalog): NotUnderstood[] {
  const rows = database.all<{ log: number; kinds: string }>(`
    SELECT log, json_group_array(json_array(kind, count)) AS kinds
    FROM (SELECT id / ${RECORDS_PER_LOG} AS log, kind, sum(count) AS count FROM unknown GROUP BY log, kind) GROUP BY log`);
  const kindsByLog = new Map(rows.map(({ log, kinds }) => [log, kinds]));
  const byAgent = new Map<string, { logs: number; path: string; counts: Map<string, number> }>();
  for (const log of catalog.logs.values()) {
    const { id, kind, prompt, reply, base } = catalog.about(log);
    const kinds: [string, number][] = JSON.parse(kindsByLog.get(log.number) ?? '[]');
    if (base && !kind && !log.found.copy && !catalog.baseOf(log)) kinds.push(['missing start', 1]);
    if (log.found.total && !isCredible(log.found.total)) kinds.push(['damaged', 1]);
    const isEmpty = !(prompt || reply || base);
    const hasNoLine = !log.found.rows && log.found.size > 0 && log.progress.offset === 0;
    const isLost = !kind && !isBehind(log) && (isEmpty ? kinds.length > 0 || hasNoLine : !id);
    if (kind === 'foreign' || !(isLost || kinds.length > 0)) continue;
    const { home, path } = log.found;
    const sum = byAgent.get(home.agent) ?? { logs: 0, path, counts: new Map<string, number>() };
    byAgent.set(home.agent, sum);
    if (isLost && sum.logs++ === 0) sum.path = path;
    for (const [name, count] of isLost ? [] : kinds) sum.counts.set(name, (sum.counts.get(name) ?? 0) + count);
  }
  return [...byAgent].map(([agent, { logs, path, counts }]) => ({
    agent,
    logs,
    records: [...counts.values()].reduce((sum, count) => sum + count, 0),
    kinds: [...counts]
      .sort(([, a], [, b]) => b - a)
      .slice(0, NAMED_KINDS)
      .map(([kind]) => kind),
    path,
  }));
}
