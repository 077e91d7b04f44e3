import { completed } from './actions.ts';
import { UNTRIED } from './new-record.ts';
import type { TaskRecord } from './record.ts';

type Added = 'head' | 'unsaved' | 'merged' | 'actions' | 'attended' | 'checkout' | 'check' | 'merging' | 'byproducts';

/** As 0.1.0 stored it. A `turn` of -1 meant that its pane had not started, and `error` also told of a failed save. */
export type Version1 = Omit<TaskRecord, Added | keyof typeof UNTRIED.fields | 'own'> & {
  own: Omit<TaskRecord['own'], keyof typeof UNTRIED.own> & { falseStart?: { snoozedUntil: number } };
};

/** Every task of 0.1.0 was queued and had a clone, on the host too. It keeps that, with whatever is uncommitted there. */
export function upgraded(task: TaskRecord | Version1): TaskRecord {
  if ('head' in task) return task;
  const { status, error, statusSince } = task;
  const { falseStart, ...own } = task.own;
  const [, failure, saveError] = /^(.*?)\n?(Its commits could not be saved.*)?$/s.exec(error ?? '') ?? [];
  return completed({
    ...task,
    ...UNTRIED.fields,
    attended: false,
    checkout: 'clone',
    head: own.saved,
    unsaved: status === 'running' || status === 'held' || saveError !== undefined,
    merged: null,
    own: {
      ...own,
      ...UNTRIED.own,
      step: status === 'running' && own.turn < 0 ? 'starting' : null,
      turn: Math.max(0, own.turn),
      failedToStart: falseStart !== undefined,
      failure: failure || null,
      saveError: saveError ?? null,
      news: falseStart ? { at: statusSince, seen: false } : null,
      snoozedUntil: falseStart?.snoozedUntil,
    },
  });
}
