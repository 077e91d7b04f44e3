// The one place where signals become a state. It is pure: the same events give the same state.

import type { AgentState, StateReason } from '../protocol/pane.ts';
import type { StatusReport } from './program-status.ts';

/** A program that reports without end cannot make the server grow. The oldest records go first. */
const MOST_RECORDS = 256;

export type AgentEvent =
  | { type: 'launched'; agent: string }
  /** `agent` names the reporter, should it be the first sign of one. */
  | { type: 'report'; report: StatusReport; agent: string }
  | { type: 'seen' }
  | { type: 'exited' };

export interface Tracked {
  agent: string;
  /** Whether Paddock started it, and so knows that it runs even while it reports nothing. */
  launched: boolean;
  records: StatusReport[];
  /** Whether a turn has started and not finished. */
  inTurn: boolean;
  interrupted: boolean;
  /** Whether the user has seen how the last turn ended. */
  seen: boolean;
}

export interface Verdict {
  state: AgentState;
  reason: StateReason | null;
  message: string | null;
}

const start = (agent: string, launched: boolean): Tracked => ({
  ...{ agent, launched, records: [] },
  ...{ inTurn: false, interrupted: false, seen: false },
});

const rootOf = ({ records }: Tracked) => records.find(({ id }) => id === '');

function applyReport(tracked: Tracked, report: StatusReport): Tracked | null {
  const { id, state } = report;
  if (state === 'clear') {
    const records = tracked.records.filter(
      (record) => id !== '' && record.id !== id && !record.id.startsWith(`${id}/`),
    );
    if (records.length > 0) return { ...tracked, records };
    return tracked.launched ? start(tracked.agent, true) : null;
  }
  const records = [...tracked.records.filter((record) => record.id !== id), report];
  if (records.length > MOST_RECORDS) records.splice(records[0]?.id === '' ? 1 : 0, 1);
  if (id !== '') return { ...tracked, records };
  const repeated = rootOf(tracked)?.state === state;
  return {
    ...tracked,
    records,
    inTurn: state === 'working' || (state === 'blocked' && tracked.inTurn),
    interrupted: state === 'idle' && (tracked.inTurn || tracked.interrupted),
    seen: repeated && tracked.seen,
  };
}

/** Null stands for a pane with no agent. */
export function reduce(tracked: Tracked | null, event: AgentEvent): Tracked | null {
  switch (event.type) {
    case 'launched':
      return start(event.agent, true);
    case 'report':
      return applyReport(tracked ?? start(event.agent, false), event.report);
    case 'seen':
      return tracked && judge(tracked).state === 'done' ? { ...tracked, seen: true } : tracked;
    case 'exited':
      return null;
  }
}

export function judge(tracked: Tracked): Verdict {
  const root = rootOf(tracked);
  const verdict = (state: AgentState, reason: StateReason | null = null, from = root) => ({
    state,
    reason,
    message: from?.message ?? null,
  });
  const blocked = root?.state === 'blocked' ? root : tracked.records.find(({ state }) => state === 'blocked');
  if (blocked) return verdict('blocked', blocked.kind, blocked);
  if (root?.state === 'error') return verdict('failed', 'error');
  if (root?.state === 'idle') return verdict('idle', tracked.interrupted ? 'interrupted' : null);
  if (tracked.records.some(({ state }) => state === 'working')) return verdict('working');
  if (root?.state === 'done') return verdict(tracked.seen ? 'idle' : 'done');
  return verdict('unknown');
}
