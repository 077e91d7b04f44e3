import { realpathSync, statSync } from 'node:fs';
import { isTaskFile, isWithin } from '../../platform/paths.ts';
import type { Adapter, AgentContext } from '../adapter.ts';

function real(path: string): string | null {
  try {
    return realpathSync(path);
  } catch {
    return null;
  }
}

/** The real path of a log that something in a pane has named, if that is a log in the agent's own home. */
export function ownLog(adapter: Adapter, { env }: AgentContext, named: string): string | null {
  const path = real(named);
  if (!path?.endsWith('.jsonl') || !statSync(path, { throwIfNoEntry: false })?.isFile()) return null;
  // A task can make its log folder a link to the user's.
  const homes = adapter.reader?.homes(env).map((home) => (isTaskFile(home) ? home : real(home))) ?? [];
  return homes.some((home) => home && isWithin(home, path)) ? path : null;
}
