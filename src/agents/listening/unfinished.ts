// What an agent had for the user when the machine took it down. Its pane's state goes with it, and this does not.

import type { ReducerState } from '../state/reducer-state.ts';
import { judge } from '../state/verdict.ts';
import type { Tracker } from '../tracker.ts';

export interface Unfinished {
  kind: 'interrupted' | 'done' | 'failed';
  text: string;
  at: string;
  /** Any agent that exits leaves this, since a shutdown ends agents before it ends the server. */
  wentDown: boolean;
}

function unfinishedIn(tracked: ReducerState): Pick<Unfinished, 'kind' | 'text'> | null {
  const { state, message } = judge(tracked, Date.now(), 0);
  if (state === 'working') return { kind: 'interrupted', text: 'The machine went down in the middle of its turn.' };
  if (state === 'blocked') {
    const text = ['The machine went down while it waited for you.', message].filter(Boolean).join('\n');
    return { kind: 'interrupted', text };
  }
  return state === 'done' || (state === 'failed' && !tracked.seen) ? { kind: state, text: message ?? '' } : null;
}

export function followUnfinished(tracker: Tracker): void {
  const { pane, followed } = tracker;
  tracker.on('reduced', (before) => {
    const { agent, turn, since } = tracker.tracked;
    const { unfinished } = followed;
    if (agent === null && before.agent !== null) {
      const left = unfinishedIn(before);
      if (left) followed.unfinished = { ...left, at: new Date().toISOString(), wentDown: pane.record.restorable };
    } else if (turn.running || (since !== before.since && !unfinished?.wentDown)) followed.unfinished = undefined;
  });
  pane.on('resumed', () => {
    if (!followed.unfinished || !pane.record.restorable) return;
    followed.unfinished.wentDown = true;
    tracker.commit();
  });
  // The user has moved on to the shell.
  pane.on('typed', () => {
    if (!followed.unfinished?.wentDown) followed.unfinished = undefined;
  });
}
