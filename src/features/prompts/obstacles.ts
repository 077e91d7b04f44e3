// What keeps a prompt from being submitted now.

import type { AgentPane } from '../../agents/agents.ts';
import { lookAtBox } from '../../agents/listening/box.ts';
import { MOVE } from '../../agents/move.ts';
import { holdsExactly } from '../../agents/prompt-box.ts';
import { SLEEP } from '../../agents/sleep.ts';
import { BRACKETED_PASTE } from '../../protocol/input-modes.ts';
import type { Entry } from './prompt-queue.ts';

/** An agent says that it is ready, or takes a key, a moment before its prompt box shows that. */
export const SETTLE_MS = 300;

/** Clocks differ, so a prompt that waits for a quota waits a little longer. */
export const AFTER_RESET_MS = 30_000;

/** Control passes on by the clock, with no event. */
const CONTROL_CHECK_MS = 1000;

export const GETTING_READY = 'the agent is getting ready';

export interface Obstacle {
  why: string;
  /** What to do about it. Without this a prompt simply waits. */
  advice?: string;
  /** When to look again, since no event will say that it has cleared. */
  retryAt?: number;
  /** Whether it is something on the screen that nobody has accounted for, which the user should look at. */
  needsLook?: true;
}

const DRAFT: Obstacle = {
  why: 'its prompt box may hold a draft, or a menu may be open',
  advice: 'Add --queue, or --force if it is at an empty prompt.',
};

/** Nothing else is in the way, so the agent is to be woken. */
export const ASLEEP: Obstacle = { why: GETTING_READY };

function obstacleOfSleep({ pane }: AgentPane): Obstacle {
  const failure = SLEEP.of(pane)?.failure;
  if (failure) return { why: `it could not wake (${failure.replace(/\.$/, '')})`, needsLook: true };
  if (pane.asleep) return ASLEEP;
  return pane.held.holding ? { why: GETTING_READY } : { why: 'it has woken to a dialog', needsLook: true };
}

/** Until when a prompt that was queued before the quota ran out waits for it. 0 if it does not. */
export function quotaWait({ tracker: { verdict, tracked, followed } }: AgentPane, { queuedAt, force }: Entry): number {
  if (verdict?.reason !== 'quota' || force || queuedAt >= followed.state.since) return 0;
  const end = tracked.resetsAt ? tracked.resetsAt + AFTER_RESET_MS : Number.POSITIVE_INFINITY;
  return end > Date.now() ? end : 0;
}

/** Keys only suggest a draft. A box that is seen to be empty, or to hold this very prompt, has none. */
function hasDraft({ tracker }: AgentPane, { text }: Entry): boolean {
  if (tracker.followed.draft.length === 0) return false;
  const box = lookAtBox(tracker);
  return typeof box === 'string' || !(box.text + box.rest === '' || holdsExactly(box, text));
}

/** Nobody may know of a menu, of what Enter failed to submit, or of what Paddock pasted, so nobody would clear it. */
function isLeftOver({ tracker }: AgentPane, { pastedAfterTurn }: Entry): boolean {
  return lookAtBox(tracker) === 'hidden' || tracker.followed.draft.entered || pastedAfterTurn !== undefined;
}

/** No option skips this. */
function obstacleOnScreen({ tracker, pane }: AgentPane, { text }: Entry): Obstacle | null {
  const box = lookAtBox(tracker);
  const pastes = pane.peek((engine) => engine.mode(BRACKETED_PASTE));
  if (box === 'unknown')
    return pastes || !text.includes('\n') ? null : { why: 'it would take each line end for Enter', needsLook: true };
  if (box === 'hidden' || !pastes) return { why: 'it shows something other than its prompt box', needsLook: true };
  const isClear = box.text === '' && (box.rest === '' || tracker.followed.draft.length === 0);
  return isClear || holdsExactly(box, text) ? null : { why: 'its prompt box is not empty', needsLook: true };
}

/** `typedAt` is when the pane last had input. */
export function obstacleTo(agentPane: AgentPane, entry: Entry, typedAt: number): Obstacle | null {
  const { pane, tracker } = agentPane;
  const { force, notBefore, client } = entry;
  const { state } = tracker.verdict ?? {};
  const now = Date.now();
  const holder = pane.control.activeHolder;
  if (pane.record.restorable) return { why: 'no agent runs there', advice: '`paddock restore` brings it back.' };
  if (!state) return { why: 'no agent runs there', advice: 'To type into another program, use `paddock send`.' };
  if (pane.record.paused) return { why: 'its group is paused', advice: 'Resume it, or add --queue.' };
  if (MOVE.of(pane)) return { why: 'it is moving to another checkout' };
  // What was typed while it woke goes first.
  if (SLEEP.of(pane) && !pane.asleep) return obstacleOfSleep(agentPane);
  if (!tracker.inForeground) {
    return {
      why: 'the agent is not in the foreground, so the shell would get it',
      advice: 'Bring it back with `fg`, or add --queue.',
    };
  }
  // What it shows then may look like its prompt box, and start another conversation.
  if (tracker.tracked.withdrawn) return { why: 'the agent has left its conversation', needsLook: true };
  if (state === 'blocked') return { why: 'the agent is blocked', advice: 'Answer it first, or add --queue.' };
  if (!force && hasDraft(agentPane, entry)) return isLeftOver(agentPane, entry) ? { ...DRAFT, needsLook: true } : DRAFT;
  if (holder && holder.id !== client)
    return { why: `${holder.label} holds control`, advice: 'Add --queue or --take.', retryAt: now + CONTROL_CHECK_MS };
  if (state === 'unknown' && !force) {
    const advice =
      'It may be setting up, or at a login or trust screen. Look at the pane. Add --queue, or --force if it is at its prompt.';
    return { why: "the agent's state is unknown", advice };
  }
  const reset = Math.max(notBefore, quotaWait(agentPane, entry));
  if (now < reset) return { why: 'its quota has not reset yet', retryAt: reset };
  if (pane.asleep) return obstacleOfSleep(agentPane);
  if (state === 'working' || state === 'stalled') return { why: 'a turn is running' };
  const settled = Math.max(tracker.followed.state.since, typedAt) + SETTLE_MS;
  return now < settled ? { why: GETTING_READY, retryAt: settled } : obstacleOnScreen(agentPane, entry);
}
