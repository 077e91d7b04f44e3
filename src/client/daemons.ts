import type { Daemon } from '../protocol/contract/panes.ts';
import { listed } from '../protocol/text.ts';

/** For the question before panes are closed. Empty if there is nothing to add. */
export function alsoEnds(daemons: Daemon[]): string {
  if (daemons.length === 0) return '';
  const names = listed(daemons.map(({ name, pid }) => `${name} (pid ${pid})`));
  return `That also ends ${names}, which started there and may be in use elsewhere.`;
}
