import { completed } from './life.ts';
import type { TaskRecord } from './record.ts';

type Added = 'step' | 'mergingInto' | 'failure' | 'saveError' | 'ignoredFolders';

/** As 0.1.0 stored it. A `turn` of -1 meant that its pane had not started, and `error` also told of a failed save. */
export type Version1 = Omit<TaskRecord, 'head' | 'unsaved' | 'merged' | 'actions' | 'attended' | 'checkout' | 'own'> & {
  own: Omit<TaskRecord['own'], Added | 'falseStart'> & { falseStart?: { snoozedUntil: number } };
};

/** Every task of 0.1.0 was queued and had a clone, on the host too. It keeps that, with whatever is uncommitted there. */
export function upgraded(stored: TaskRecord | Version1): TaskRecord {
  const task = { attended: false, checkout: 'clone' as const, ...stored };
  if ('head' in task) return task;
  const { status, error, own } = task;
  const [, failure, saveError] = /^(.*?)\n?(Its commits could not be saved.*)?$/s.exec(error ?? '') ?? [];
  return completed({
    ...task,
    head: own.saved,
    unsaved: status === 'running' || status === 'held' || saveError !== undefined,
    merged: null,
    own: {
      ...own,
      step: status === 'running' && own.turn < 0 ? 'starting' : null,
      turn: Math.max(0, own.turn),
      mergingInto: null,
      failure: failure || null,
      saveError: saveError ?? null,
      ignoredFolders: [],
      falseStart: own.falseStart !== undefined,
      snoozedUntil: own.falseStart?.snoozedUntil,
    },
  });
}
