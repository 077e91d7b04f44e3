// What keeps an agent from sleeping: anything that would be lost with its processes.

import { existsSync } from 'node:fs';
import type { AgentPane } from '../../agents/agents.ts';
import { lookAtBox } from '../../agents/listening/box.ts';
import { MOVE } from '../../agents/move.ts';
import { SLEEP } from '../../agents/sleep.ts';
import type { Tracker } from '../../agents/tracker.ts';
import { runsHere } from '../../panes/loads.ts';
import type { Pane } from '../../panes/pane.ts';
import { processesOf } from '../../panes/process-tree.ts';
import { SYSTEM } from '../../platform/system.ts';
import { isAtRest } from '../../protocol/pane.ts';

/** A key shows in the prompt box, and the end of a turn in the log, within this time. */
export const SETTLE_MS = 1000;

/** Why this pane's program could not be ended and started again, whatever it is doing. */
export function whyNever({ pane, tracker: { adapter, verdict } }: AgentPane): string | null {
  const { job, assistant, sandbox, cwd } = pane.record;
  if (!pane.running || !verdict) return 'no agent runs there';
  if (job !== 'agent') return 'its agent was not started by Paddock, so the shell or command around it would end too';
  if (assistant || (sandbox && sandbox.role !== 'agent')) return 'it is not a coding agent in a conversation';
  if (pane.record.private) return 'a private pane keeps too little to be started again';
  if (!adapter?.resume) return `Paddock cannot resume a conversation of ${adapter?.name ?? pane.activity.agent}`;
  return sandbox || existsSync(cwd) ? null : `${cwd} is gone, so it could not be started there again`;
}

/** Keys only suggest a draft, and a box that has had time to show them settles it. */
function whyNotClear(tracker: Tracker): string | null {
  const box = lookAtBox(tracker);
  if (box === 'hidden' || tracker.tracked.withdrawn) return 'it shows something other than its prompt box';
  const mayHaveDraft = tracker.followed.draft.length > 0;
  if (box === 'unknown') return mayHaveDraft ? 'its prompt box may hold a draft' : null;
  if (box.text !== '' || (box.rest !== '' && mayHaveDraft)) return 'its prompt box holds a draft';
  return Date.now() < tracker.typedAt + SETTLE_MS ? 'someone is typing there' : null;
}

/**
 * Few agents report what they have left running. But they run commands in sessions of their own, away from the terminal,
 * while their helpers, such as MCP servers, stay in the pane's.
 */
function detachedJobs(pane: Pane): string[] {
  if (!SYSTEM.posix || !runsHere(pane)) return [];
  const { pid } = pane.record;
  const detached = processesOf({ pane: pane.id, leader: pid }).filter(({ session }) => session !== pid);
  return [...new Set(detached.map(({ name }) => name))];
}

/** Why it cannot sleep at this moment. Whether its conversation is saved takes longer to find out, and is left out. */
export function whyNotNow(agentPane: AgentPane, queuedPrompts: number): string | null {
  const { pane, tracker } = agentPane;
  const state = tracker.verdict?.state;
  if (pane.record.stopping) return 'it is being stopped';
  if (pane.record.paused) return 'its group is paused';
  if (SLEEP.of(pane)) return 'it is waking';
  if (MOVE.of(pane)) return 'it is moving to another checkout';
  if (state === 'blocked') return 'it waits for an answer';
  if (state === 'unknown') return 'its state is unknown, so a turn may be running';
  if (!isAtRest(state)) return 'a turn is running';
  if (queuedPrompts > 0) return 'a prompt is queued for it';
  const reported = pane.activity.facts?.background ?? [];
  const jobs = reported.length > 0 ? reported : detachedJobs(pane);
  return jobs.length > 0 ? `it has a job running (${jobs.join(', ')})` : whyNotClear(tracker);
}
