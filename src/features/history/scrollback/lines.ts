import type { ScrollbackHit } from '../../../protocol/contract/history.ts';
import type { Matcher } from '../../../protocol/search.ts';
import type { Engine } from '../../../terminal/engine.ts';
import { plainText } from '../../../terminal/format.ts';

const EXCERPTS = 3;

export type Found = Omit<ScrollbackHit, 'pane'>;

export const searchedText = (engine: Engine): string => plainText(engine, { history: true }).normalize();

export function findIn(text: string, matcher: Matcher): Found {
  const lines = matcher.matches(text) ? text.split('\n').filter((line) => matcher.matches(line)) : [];
  return { matches: lines.length, excerpts: lines.slice(-EXCERPTS).map((line) => matcher.excerpt(line)) };
}
