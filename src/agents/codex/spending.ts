import type { Spending } from '../logs/reader.ts';
import { field, number, text, tokenCount } from '../signals/payload.ts';

export interface SpendingMemory {
  model: string;
  /** Whether the log has a record for each response. Older ones have only running totals. */
  itemised: boolean;
  /** The running totals that were last seen. Codex repeats them when only its limits change. */
  totals: string;
  /** Until its first response, a log that starts in another repeats the totals of that one. */
  inheritsTotals: boolean;
  /**
   * With the totals, this names a response, here and in any fork that copies it. It is the turn's id. Before turns had
   * ids, it is that of the first conversation, whose header a fork copies too.
   */
  scope: string;
}

function spendingOf(key: string | undefined, model: string | undefined, usage: unknown): Spending | undefined {
  if (!key || !usage) return undefined;
  const count = (name: string) => tokenCount(usage, `${name}_tokens`);
  const [cacheRead, cacheWrite] = [count('cached_input'), count('cache_write_input')];
  const input = Math.max(0, count('input') - cacheRead - cacheWrite);
  return { key, model, input, output: count('output'), cacheRead, cacheWrite };
}

export function fromUsageRecord(payload: unknown, memory: Partial<SpendingMemory>): Spending | undefined {
  memory.itemised = true;
  return spendingOf(text(payload, 'response_id'), text(payload, 'model') ?? memory.model, field(payload, 'usage'));
}

export function fromTokenCount(event: unknown, memory: Partial<SpendingMemory>): Spending | undefined {
  const usage = field(event, 'info.total_token_usage');
  if (memory.itemised || !usage) return undefined;
  const totals = ['input', 'cached_input', 'output'].map((name) => number(usage, `${name}_tokens`)).join(' ');
  const isNew = totals !== memory.totals && !memory.inheritsTotals;
  memory.totals = totals;
  return isNew
    ? spendingOf(`${memory.scope} ${totals}`, memory.model, field(event, 'info.last_token_usage'))
    : undefined;
}
