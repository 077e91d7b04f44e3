import { dollars } from '../../../client/cost.ts';
import type { Facts } from '../../../protocol/pane.ts';

export const compact = new Intl.NumberFormat('en', { notation: 'compact' });

/** A share of the window where its size is known, and otherwise tokens. */
export function contextOf({ contextUsed, contextWindow }: Facts): string | null {
  if (contextUsed === null) return null;
  return contextWindow ? `${Math.round((100 * contextUsed) / contextWindow)}%` : compact.format(contextUsed);
}

export const costOf = ({ costUsd }: Pick<Facts, 'costUsd'>): string | null =>
  costUsd === null ? null : dollars(costUsd);

/** The end of a path, which is the part that differs. */
export function shortPath(path: string): string {
  const parts = path.split('/');
  return parts.length > 4 ? `…/${parts.slice(-2).join('/')}` : path;
}
