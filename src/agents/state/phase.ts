import type { RequestKind } from '../../protocol/inbox.ts';
import { subagentRuns, type Tracked } from './tracked.ts';

/** What the best source says of now. `ready` leaves open how the last turn ended. */
export interface Phase {
  is: 'unknown' | 'ready' | 'working' | 'blocked' | 'done' | 'error';
  source: 'in-band' | 'title' | 'silence' | 'hook' | null;
  kind?: RequestKind | null;
  message?: string | null;
}

const SILENT: Phase = {
  ...{ is: 'blocked', source: 'silence', kind: 'question' },
  message: 'It has stopped at a dialog, such as the one about a quota.',
};

function inBand({ records }: Tracked): Phase | null {
  const root = records.find(({ id }) => id === '');
  const blocked = root?.state === 'blocked' ? root : records.find(({ state }) => state === 'blocked');
  if (blocked) return { is: 'blocked', source: 'in-band', kind: blocked.kind, message: blocked.message };
  const says = (is: Phase['is']): Phase => ({ is, source: 'in-band', message: root?.message ?? null });
  if (root?.state === 'error') return says('error');
  if (root?.state === 'idle') return says('ready');
  if (records.some(({ state }) => state === 'working')) return says('working');
  return root ? says('done') : null;
}

function fromHooks({ asks, told }: Tracked): Phase {
  if (asks.some(({ tentative }) => !tentative)) return { is: 'blocked', source: 'hook' };
  return told ? { is: told.running ? 'working' : 'ready', source: 'hook' } : { is: 'unknown', source: null };
}

/** In-band reports outrank the title, which outranks hooks unless those are known to tell everything. */
export function phaseOf(tracked: Tracked): Phase {
  const { title, hooksSuffice, asks } = tracked;
  const confirms = title === 'blocked' && (asks.some(({ tentative }) => tentative) || subagentRuns(tracked));
  const byTitle = title && (!hooksSuffice || confirms);
  return (
    inBand(tracked) ?? (!byTitle ? fromHooks(tracked) : title === 'silent' ? SILENT : { is: title, source: 'title' })
  );
}
