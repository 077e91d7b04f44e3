// A merge is asked for by checkout or by task. Either way, a checkout that is a task's is merged as that task.

import type { CheckoutRef } from '../../features/checkouts/repositories.ts';
import { checkoutSource } from '../../features/merging/source.ts';
import type { TaskRecord } from '../../features/tasks/record.ts';
import { hasWorktree, reviewKeyOf } from '../../features/tasks/record.ts';
import { branchOf } from '../../git/checkout.ts';
import { reviewKey } from '../../protocol/checkout.ts';
import type { MergeOptions } from '../../protocol/contract/checkouts.ts';
import { subjectOf } from '../../protocol/task.ts';
import type { Services } from '../services/index.ts';
import type { Session } from '../session.ts';

export function mergeTask({ tasks, git }: Services, task: TaskRecord, options: MergeOptions, session: Session) {
  const subject = hasWorktree(task) ? subjectOf(task) : { checkout: task.project, task: task.id };
  return git.mergesUnderWay.run(
    { key: reviewKeyOf(task), name: task.title, subject },
    session.signal,
    async (cancelled) => {
      // Its merge may have been reset away.
      if (task.status === 'done' && !task.attended) await tasks.refresher.refresh([task]);
      return tasks.merges.merge(tasks.records.find(task.id), options, cancelled);
    },
  );
}

export async function mergeCheckout(services: Services, request: CheckoutRef & MergeOptions, session: Session) {
  const { repositories, merger, mergesUnderWay } = services.git;
  const checkout = await repositories.checkout(request);
  const task = services.tasks.records.withWorktree(checkout.path);
  if (task) return mergeTask(services, task, request, session);
  const name = (await branchOf(checkout)) ?? checkout.path;
  const merge = { key: reviewKey(checkout), name, subject: { checkout: checkout.path } };
  return mergesUnderWay.run(merge, session.signal, async (cancelled) => {
    const source = await checkoutSource(repositories, services.checkouts, request);
    return merger.merge(source, { ...request, commit: await merger.expect(source, request.commit) }, cancelled);
  });
}
