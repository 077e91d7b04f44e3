import { whyNotReady } from '../../features/tasks/merge-requests.ts';
import { hasWork, infoOf } from '../../features/tasks/record.ts';
import type { MergeOptions } from '../../protocol/contract/checkouts.ts';
import type { MergeResult } from '../../protocol/merge.ts';
import type { Services } from '../services/index.ts';
import type { Session } from '../session.ts';
import { api } from './api.ts';
import { tasksAt } from './projects.ts';

/** For a caller that hands a failure over itself, if at all. */
export async function mergeOne(
  { merging }: Services,
  work: { checkout: string; task?: string },
  options: MergeOptions,
  session: Session,
): Promise<MergeResult> {
  const [id] = await merging.requests.add({
    ...options,
    work: [{ ...work, commitsChanges: false }],
    handOver: false,
    remove: false,
    waits: true,
  });
  return merging.merges.wait(id as string, session.signal);
}

export function mergeRoutes(services: Services) {
  const { merges, queue, requests } = services.merging;
  const refusalOf = (id: string) => {
    const ending = merges.get(id)?.ending;
    return ending && 'error' in ending ? ending.error.message : null;
  };
  return {
    ready: api.merges.ready.handler(async ({ input }) => {
      await services.tasks.refresher.refresh(tasksAt(services, input.path));
      const inReview = tasksAt(services, input.path).filter((task) => task.status === 'review' && hasWork(task));
      const hasCheck = inReview.slice(0, 1).some(({ project }) => services.git.setups.of(project).settings.check);
      const verdicts = inReview.map((task) => ({ task: infoOf(task), why: whyNotReady(task, hasCheck) }));
      return {
        ready: verdicts.flatMap(({ task, why }) => (why ? [] : task)),
        others: verdicts.flatMap(({ task, why }) => (why ? { task, why } : [])),
      };
    }),
    add: api.merges.add.handler(async ({ input, context: { session } }) => {
      // What the server sends later is outside the grants of the caller's group.
      const handOver = session.agentPane && services.groups.records.roleOf(session.agentPane) ? false : input.handOver;
      return (await requests.add({ ...input, handOver })).map((id) => ({ id, refusal: refusalOf(id) }));
    }),
    wait: api.merges.wait.handler(({ input, context }) => merges.wait(input.id, context.session.signal)),
    cancel: api.merges.cancel.handler(({ input }) => queue.cancel(input.ids)),
  };
}
