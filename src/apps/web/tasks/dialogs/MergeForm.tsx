import { useState } from 'react';
import type { Task } from '../../../../protocol/task.ts';
import { subjectOf } from '../../../../protocol/task.ts';
import { useHostSession } from '../../app/context.ts';
import { MergeDialog } from '../../review/dialogs/MergeDialog.tsx';
import { Outcome } from '../../review/dialogs/MergeOutcome.tsx';
import { readyBeside } from '../board/work.ts';
import { IsolationWarning } from '../marks.tsx';
import { openTaskDialog, showTask } from '../state.ts';

export function MergeForm({ task, close }: { task: Task; close(): void }) {
  const hostSession = useHostSession();
  const { tasks } = hostSession.client.api;
  const [next] = useState(() =>
    hostSession.ui.getSnapshot().view === 'task' ? readyBeside(hostSession, task, 1) : undefined,
  );
  const { id, title, branch, base, head, commits, uncommitted } = task;
  return (
    <MergeDialog
      subject={subjectOf(task)}
      name={branch}
      ofTask={task}
      expected={{ base, head, commits, uncommitted: uncommitted?.count ?? 0 }}
      onQueued={
        next &&
        (() => {
          close();
          showTask(next.source, next.id, 'changes');
        })
      }
      heading={(what, into) => `Merge ${what} of “${title}” into ${into ?? base}`}
      outcome={(result) => (
        <Outcome
          name={branch}
          result={result}
          afterwards="The task is done. Its files stay until you remove it."
          close={close}
          handOver={async ({ into, files }) => void (await tasks.handOver({ task: id, into, files }))}
          removal={['Remove the task…', () => openTaskDialog(hostSession, { type: 'remove', task: id })]}
        />
      )}
      close={close}
    >
      {!task.attended && <IsolationWarning kind={task.sandbox} />}
    </MergeDialog>
  );
}
