import { useCallback, useState } from 'react';
import { PaddockError } from '../../../../protocol/errors.ts';
import { diffHasUncommitted, subjectOf, type Task, uncommittedWork } from '../../../../protocol/task.ts';
import { useHostSession } from '../../app/context.ts';
import { counted } from '../../ui/counted.ts';
import { useResult } from '../../ui/result.ts';
import { Names } from '../elements.tsx';
import { Tick } from './fields.tsx';

/** Whether its review showed its uncommitted files, finished. */
const reviewHadThem = (task: Task) => task.status !== 'running' && diffHasUncommitted(task);

/** The part of a merge's form that asks whether to commit what a task has left uncommitted. */
export function useUncommitted(liveTask: Task | undefined) {
  const { review, tasks } = useHostSession().client.api;
  // The form must not follow the task, or it would take files that the user has not seen.
  const [task] = useState(liveTask && uncommittedWork(liveTask).length > 0 ? liveTask : undefined);
  const read = useCallback(async () => {
    if (!task) return { files: [], version: '' };
    const request = { ...subjectOf(task), scope: 'uncommitted' } as const;
    const [{ byproducts }, changes, diff] = await Promise.all([
      // A set-up's file that someone edits becomes the task's work.
      tasks.get({ task: task.id }),
      review.changes(request),
      review.diff({ ...request, paths: [], context: 0 }),
    ]);
    const files = changes.files.map(({ path }) => path).filter((path) => !byproducts.includes(path));
    // A diff that is too large has no version.
    return { files, version: diff.version || changes.stamp };
  }, [review, tasks, task]);
  const { value: first } = useResult(read);
  const [changed, setChanged] = useState<typeof first>();
  const shown = changed ?? first;
  const files = shown?.files ?? (task ? uncommittedWork(task) : []);
  const [ticked, setTicked] = useState(task !== undefined && reviewHadThem(task));
  const commits = ticked && files.length > 0;
  return {
    commits,
    question: files.length > 0 && (
      <>
        <div aria-busy={!shown}>
          <Names title="Uncommitted files" names={files} />
        </div>
        <Tick checked={ticked} onChange={setTicked}>
          Commit and merge {files.length === 1 ? 'that file' : `those ${counted(files.length, 'file')}`}
        </Tick>
      </>
    ),
    /** Call before the merge. It is refused if the files to commit have changed since they were listed. */
    async assertUnchanged(): Promise<void> {
      if (!commits) return;
      const now = await read();
      if (shown ? now.version === shown.version : now.files.every((file) => files.includes(file))) return;
      setChanged(now);
      throw new PaddockError(
        'stale',
        'Its uncommitted files have changed since you opened this, so nothing was merged.',
      );
    },
  };
}
