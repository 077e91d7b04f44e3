import type { RequestKind } from '../../protocol/inbox.ts';
import { isProposal, type ReducerState, subagentRuns } from './reducer-state.ts';

/** What the best source says of now. `ready` leaves open how the last turn ended. */
export interface Phase {
  is: 'unknown' | 'ready' | 'working' | 'blocked' | 'done' | 'error';
  source: 'in-band' | 'title' | 'silence' | 'settings' | 'hook' | 'proposal' | null;
  kind?: RequestKind | null;
  message?: string | null;
}

const SILENT: Phase = {
  is: 'blocked',
  source: 'silence',
  kind: 'question',
  message: 'It has stopped at a dialog, such as the one about a quota.',
};

const UNTRUSTED: Phase = { is: 'blocked', source: 'settings', kind: 'permission' };
const PROPOSING: Phase = { is: 'blocked', source: 'proposal', kind: 'permission' };

function inBand({ records }: ReducerState): Phase | null {
  const root = records.find(({ id }) => id === '');
  const blocked = root?.state === 'blocked' ? root : records.find(({ state }) => state === 'blocked');
  if (blocked) return { is: 'blocked', source: 'in-band', kind: blocked.kind, message: blocked.message };
  const says = (is: Phase['is']): Phase => ({ is, source: 'in-band', message: root?.message ?? null });
  if (root?.state === 'error') return says('error');
  if (root?.state === 'idle') return says('ready');
  if (records.some(({ state, background }) => state === 'working' && !background)) return says('working');
  return root ? says('done') : null;
}

function fromHooks({ asks, told }: ReducerState): Phase {
  if (asks.some(({ tentative }) => !tentative)) return { is: 'blocked', source: 'hook' };
  return told ? { is: told.running ? 'working' : 'ready', source: 'hook' } : { is: 'unknown', source: null };
}

/** In-band reports outrank the title, which outranks hooks unless those are known to tell everything. */
export function phaseOf(tracked: ReducerState): Phase {
  const { title, hooksSuffice, asks } = tracked;
  const confirms = title === 'blocked' && (asks.some(({ tentative }) => tentative) || subagentRuns(tracked));
  const reported = inBand(tracked);
  if ((reported?.is === 'done' || reported?.is === 'ready') && asks.some(isProposal)) return PROPOSING;
  if (reported) return reported;
  if (title === 'untrusted') return UNTRUSTED;
  if (!title || (hooksSuffice && !confirms)) return fromHooks(tracked);
  return title === 'silent' ? SILENT : { is: title, source: 'title' };
}
