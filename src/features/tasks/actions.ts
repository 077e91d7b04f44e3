// What the user may do to a task, and the other fields that follow from the rest of its record.

import { PaddockError } from '../../protocol/errors.ts';
import type { TaskAction, TaskCheck, TaskStatus } from '../../protocol/task.ts';
import { failurePrompt } from './prompts.ts';
import type { TaskRecord } from './record.ts';
import { byproductsOf } from './record.ts';

/** The user works beside an attended task's agent, so more can be done `whileAttended`. */
const ACTIONS: Record<TaskAction, { from: TaskStatus[]; whileAttended?: TaskStatus[]; passive: string }> = {
  reply: { from: ['review', 'failed'], whileAttended: ['running', 'done'], passive: 'be sent back' },
  retry: { from: ['review', 'failed'], passive: 'be retried' },
  fix: { from: ['review', 'failed'], whileAttended: ['running'], passive: 'be sent back' },
  check: { from: ['running', 'review', 'failed'], whileAttended: ['done'], passive: 'be checked' },
  cancel: { from: ['queued', 'running'], passive: 'be cancelled' },
  'take-over': { from: ['queued', 'running', 'held', 'review', 'failed'], passive: 'be taken over' },
  close: { from: ['held'], passive: 'be closed' },
  merge: { from: ['review', 'failed'], whileAttended: ['running', 'done'], passive: 'be merged' },
  remove: { from: ['queued', 'review', 'failed', 'done'], passive: 'be removed' },
};

const ADVICE: Partial<Record<TaskStatus, string>> = {
  held: ' `paddock task close` ends the take-over.',
  done: ' It can still be inspected.',
};

function whyNotYet(task: TaskRecord, action: TaskAction): string | null {
  if (action === 'fix' && !failurePrompt(task)) return 'That task has no failed check, conflict or feedback to send.';
  if (action === 'check' && task.own.step === 'starting') return 'That task is starting, so it cannot be checked yet.';
  return null;
}

export function whyNot(task: TaskRecord, action: TaskAction, { force = false } = {}): string | null {
  const { status, attended, own } = task;
  const { from, whileAttended, passive } = ACTIONS[action];
  const busy = (own.mergingInto !== null && 'being merged') || (own.step === 'removing' && 'being removed');
  if (busy) return `That task is ${busy}, so it cannot ${passive}.`;
  if (force || from.includes(status) || (attended && whileAttended?.includes(status))) return whyNotYet(task, action);
  const state = own.awaitsCheck ? 'being checked' : status === 'review' ? 'in review' : status;
  const advice = action === 'remove' && status === 'running' ? ' `paddock task cancel` stops it.' : ADVICE[status];
  return `That task is ${state}, so it cannot ${passive}.${advice ?? ''}`;
}

export function assertMay(task: TaskRecord, action: TaskAction): void {
  const refusal = whyNot(task, action);
  if (refusal) throw new PaddockError('refused', refusal);
}

export function checkOf({ status, own }: Pick<TaskRecord, 'status' | 'own'>): TaskCheck {
  const { checking, checked, fingerprint, handedBack: attempts } = own;
  if (checking) return { state: 'running', attempts, summary: null, pane: checking.pane };
  if (!checked) return { state: 'none', attempts, summary: null, pane: null };
  const { tree, passed, summary, pane } = checked;
  if (tree !== fingerprint?.tree) return { state: 'stale', attempts, summary, pane: null };
  return { state: passed ? 'passed' : 'failed', attempts, summary, pane: passed || status === 'done' ? null : pane };
}

export function completed(
  task: Omit<TaskRecord, 'error' | 'actions' | 'check' | 'merging' | 'byproducts'>,
): TaskRecord {
  const { own } = task;
  const record = {
    ...task,
    // What is committed in a worktree is on its branch at once.
    unsaved: task.unsaved && task.checkout === 'clone',
    error: [own.failure, own.saveError].filter(Boolean).join('\n') || null,
    check: checkOf(task),
    byproducts: byproductsOf(task),
    merging: own.mergingInto !== null || own.wantsMerge,
    actions: [],
  };
  return { ...record, actions: (Object.keys(ACTIONS) as TaskAction[]).filter((action) => !whyNot(record, action)) };
}
