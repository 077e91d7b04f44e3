import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Pane } from '../../panes/pane.ts';
import type { ScrollbackHit } from '../../protocol/contract/history.ts';
import { Matcher, termsOf } from '../../protocol/search.ts';
import { plainText } from '../../terminal/format.ts';

const EXCERPTS = 3;

/** The panes that have a line with every term. They are searched one at a time, so that keys get through in between. */
export async function searchScrollback(panes: Pane[], query: string, signal: AbortSignal): Promise<ScrollbackHit[]> {
  const terms = termsOf(query);
  const matcher = new Matcher(terms);
  const hits: ScrollbackHit[] = [];
  for (const pane of terms.length > 0 ? panes : []) {
    await nextTurn();
    if (signal.aborted) return [];
    if (pane.closed) continue;
    const text = pane.peek((engine) => plainText(engine, { history: true })).normalize();
    const lines = matcher.matches(text) ? text.split('\n').filter((line) => matcher.matches(line)) : [];
    const excerpts = lines.slice(-EXCERPTS).map((line) => matcher.excerpt(line));
    if (lines.length > 0) hits.push({ pane: pane.id, matches: lines.length, excerpts });
  }
  return hits;
}
