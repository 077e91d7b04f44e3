import type { Facts } from '../../protocol/pane.ts';

const compact = new Intl.NumberFormat('en', { notation: 'compact' });

/** A share of the window where its size is known, and otherwise tokens. */
export function contextOf({ contextUsed, contextWindow }: Facts): string | null {
  if (contextUsed === null) return null;
  return contextWindow ? `${Math.round((100 * contextUsed) / contextWindow)}%` : compact.format(contextUsed);
}

export function costOf({ costUsd }: Facts): string | null {
  if (costUsd === null) return null;
  return costUsd > 0 && costUsd < 0.005 ? '<$0.01' : `$${costUsd.toFixed(2)}`;
}

/** The end of a path, which is the part that differs. */
export function shortPath(path: string): string {
  const parts = path.split('/');
  return parts.length > 4 ? `…/${parts.slice(-2).join('/')}` : path;
}
