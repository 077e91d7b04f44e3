import { useCallback, useState } from 'react';
import type { Method } from '../../../../protocol/merge.ts';
import { describeWork, subjectOf, type Task, uncommittedWork } from '../../../../protocol/task.ts';
import type { HostSession } from '../../app/host-session.ts';
import { remembered, useSource } from '../../app/store.ts';
import { MethodField, Tick, useLongSubmit } from '../../review/dialogs/fields.tsx';
import { CloseFooter, Names } from '../../review/elements.tsx';
import { counted } from '../../ui/counted.ts';
import { Failure } from '../../ui/Failure.tsx';
import { Modal } from '../../ui/Modal.tsx';
import { useResult } from '../../ui/result.ts';
import type { HostTask } from './work.ts';

const choices = remembered<{ method: Method; remove: boolean }>('paddock.merge-ready', {
  method: 'merge',
  remove: false,
});

/** As they were when the dialog opened. A task that has another commit by the time of the merge is refused. */
interface Plan {
  batches: { source: HostSession; tasks: Task[] }[];
  leftOut: string[];
}

/** Its check passed on all of its files, so its commits alone are not what was checked or reviewed. */
function whyNotWhole(task: Task): string | null {
  if (uncommittedWork(task).length > 0) return 'it has uncommitted files, so merge it by itself';
  return task.commits === 0 ? 'it has no commit' : null;
}

/** Each host says which of these tasks can be merged as they are, and why the others cannot. */
async function planFor(shown: HostTask[]): Promise<Plan> {
  const plan: Plan = { batches: [], leftOut: [] };
  for (const source of new Set(shown.map(({ source }) => source))) {
    const own = shown.filter((task) => task.source === source);
    const isShown = ({ id }: Task) => own.some((task) => task.id === id);
    for (const path of new Set(own.map(({ project }) => project))) {
      const { ready, others } = await source.client.api.merges.ready({ path });
      const tasks = ready.filter((task) => isShown(task) && !whyNotWhole(task) && task.project === path);
      if (tasks.length > 0) plan.batches.push({ source, tasks });
      for (const { task, why } of [...others, ...ready.map((task) => ({ task, why: whyNotWhole(task) }))])
        if (why && isShown(task)) plan.leftOut.push(`${task.title}: ${why}`);
    }
  }
  return plan;
}

interface Props {
  tasks: HostTask[];
  onQueued(): void;
  onClose(): void;
}

export function MergeReady({ tasks, onQueued, onClose }: Props) {
  const { value: plan, error: unplanned } = useResult(useCallback(() => planFor(tasks), [tasks]));
  const { method, remove } = useSource(choices, (state) => state);
  const [refusals, setRefusals] = useState<string[]>();
  const { busy, error, submit } = useLongSubmit();
  const planned = plan?.batches.flatMap(({ tasks }) => tasks) ?? [];

  const queue = async (close: () => void) => {
    if (!plan || planned.length === 0 || refusals) return;
    const refused: string[] = [];
    for (const { source, tasks } of plan.batches) {
      const work = tasks.map((task) => ({ ...subjectOf(task), commit: task.head }));
      const added = await source.client.api.merges.add({ work, method, remove, waits: false });
      for (const [index, { refusal }] of added.entries())
        if (refusal) refused.push(`${tasks[index]?.title}: ${refusal}`);
    }
    onQueued();
    if (refused.length > 0) setRefusals(refused);
    else close();
  };

  return (
    <Modal label="Merge all ready" className="dialog-checkout" focus="[type=submit]" onClose={onClose}>
      {(close) =>
        refusals ? (
          <form>
            <h2>{counted(planned.length - refusals.length, 'task')} went to the merge queue</h2>
            <Names title="Refused" names={refusals} />
            <CloseFooter close={close} />
          </form>
        ) : (
          <form onSubmit={submit(() => queue(close))}>
            <h2>{plan ? `Merge ${counted(planned.length, 'task')}` : 'Finding the tasks that can be merged…'}</h2>
            <p>
              They are merged in this order, and the result is checked. If one fails, the rest are merged without it.
            </p>
            <Names
              title="To be merged"
              names={planned.map((task) => `${task.title} → ${task.base} · ${describeWork(task)}`)}
            />
            <Names title="Left out" names={plan?.leftOut ?? []} />
            <MethodField value={method} onChange={(method) => choices.update({ method })} />
            <Tick checked={remove} onChange={(remove) => choices.update({ remove })}>
              Then move them to the trash
            </Tick>
            <Failure>{error ?? unplanned}</Failure>
            <CloseFooter close={close}>
              <button type="submit" className="button primary" aria-disabled={busy || planned.length === 0}>
                Merge
              </button>
            </CloseFooter>
          </form>
        )
      }
    </Modal>
  );
}
