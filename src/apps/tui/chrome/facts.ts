import { dollars } from '../../../client/cost.ts';
import { costOf } from '../../../client/tasks.ts';
import type { Quota } from '../../../protocol/contract/usage.ts';
import type { Facts } from '../../../protocol/pane.ts';
import { type Line, lineWidth, type Span } from './line.ts';
import type { Scene } from './scene.ts';

/** From here on, a share of the context or of a quota that is used is worth a warning. */
const NEARLY_ALL = 0.85;

const percent = (share: number) => `${Math.round(100 * share)}%`;

function context({ contextUsed: used, contextWindow: window }: Facts): Span | null {
  if (used === null) return null;
  if (!window) return [`${Math.round(used / 1000)}k context`];
  return [`${percent(used / window)} context`, used / window > NEARLY_ALL ? 'attention' : 'plain'];
}

function quotaLeft({ windows }: Quota): Span | null {
  const [tightest] = windows.toSorted((a, b) => a.remaining - b.remaining);
  return tightest
    ? [`${percent(tightest.remaining)} quota left`, 1 - tightest.remaining > NEARLY_ALL ? 'attention' : 'plain']
    : null;
}

/** The selected agent's model, context, cost and quota: those that are known, as far as they fit. */
export function factsLine({ target, entry, quota }: Scene, cols: number): Line {
  const facts = target?.facts;
  const cost = (entry?.task && costOf(entry.task)) || (facts?.costUsd != null && dollars(facts.costUsd));
  const name = facts?.model;
  const known = [
    name && ([name] as const),
    facts && context(facts),
    cost && ([cost] as const),
    quota && quotaLeft(quota),
  ];
  const joined = (spans: Span[]): Line =>
    spans.flatMap((span, index): Line => [[index === 0 ? ' ' : ' · ', 'dim'], span]);
  const spans = known.flatMap((span): Span[] => (span ? [span] : []));
  return joined(spans.filter((_, index) => lineWidth(joined(spans.slice(0, index + 1))) <= cols));
}
