import { randomUUID } from 'node:crypto';
import { PaddockError } from '../../../protocol/errors.ts';
import { type MergePlan, type Method, mergeSummary } from '../../../protocol/merge.ts';
import { describeCheck, diffHasUncommitted, type Task, uncommittedWork } from '../../../protocol/task.ts';
import { listed } from '../../../protocol/text.ts';
import type { OverlayHost } from '../overlays/overlay.ts';
import { Question } from '../overlays/question.ts';
import { afterTrust } from '../overlays/trust.ts';
import type { Reviewed, Work } from './reviewed.ts';

const CHANGED = 'It has changed since you opened it, so nothing was merged. R shows it as it is now.';

/** A task's uncommitted files are committed and merged only if the review that is open has them. */
function uncommittedOf(task: Task | undefined, { changes }: Reviewed): { loose: string[]; leftOut: string[] } {
  const files = task ? uncommittedWork(task) : [];
  const areShown = task && (diffHasUncommitted(task) || changes?.shownScope === 'uncommitted');
  return areShown ? { loose: files, leftOut: [] } : { loose: [], leftOut: files };
}

function describe({ name }: Work, task: Task | undefined, { count, commits }: MergePlan, reviewed: Reviewed): string {
  const { loose, leftOut } = uncommittedOf(task, reviewed);
  const check = task && describeCheck(task.check);
  return [
    `${name}${check ? `  (${check})` : ''}`,
    '',
    ...commits.slice(0, 5).map(({ id, subject }) => `  ${id.slice(0, 7)} ${subject}`),
    ...(count > 5 ? [`  and ${count - 5} more`] : []),
    ...(loose.length > 0 ? [`  and a new commit of ${listed(loose, 10)}`] : []),
    ...(leftOut.length > 0
      ? ['', `Left out: ${listed(leftOut, 10)}. To merge that too, show the uncommitted changes with s.`]
      : []),
    ...(reviewed.comments.length > 0 ? ['', 'It has comments that were not sent.'] : []),
  ].join('\n');
}

/** Asks, and then queues the very commit that was read. A conflict or a failed check comes to the inbox. */
export function offerMerge(host: OverlayHost, work: Work, reviewed: Reviewed, queued: () => unknown): void {
  const { api } = host;
  const { plan } = reviewed;
  const task = work.task === undefined ? undefined : host.host.state.tasks[work.task];
  if (typeof plan === 'string' || reviewed.isStale) {
    host.tell(typeof plan === 'string' ? plan : CHANGED);
    return;
  }
  const { loose } = uncommittedOf(task, reviewed);
  const queue = async (method: Method, remove: boolean) => {
    if (await reviewed.hasChanged(loose)) throw new PaddockError('stale', CHANGED);
    const [added] = await api.merges.add({
      work: [{ ...work.subject, commitsChanges: loose.length > 0 }],
      into: plan.into,
      commit: plan.head,
      method,
      remove,
      waits: task === undefined,
      key: randomUUID(),
    });
    if (!added || added.refusal) throw new PaddockError('refused', added?.refusal ?? 'It was not queued.');
    await queued();
    host.tell(`${work.name} is in the merge queue.`);
    void host.attempt(api.merges.wait({ id: added.id }).then((result) => host.tell(mergeSummary(work.name, result))));
  };
  const merging = (method: Method, remove: boolean) => () =>
    host.withKeysHeld(
      afterTrust(host, { api, checkout: task?.project ?? work.subject.checkout }, () => queue(method, remove)),
    );
  const cleansUp = task ? ', and clean up' : '';
  host.push(
    new Question(host, {
      title: `Merge into ${plan.into}?`,
      text: describe(work, task, plan, reviewed),
      replies: [
        { key: 'y', does: `merge${cleansUp}`, act: merging('merge', task !== undefined) },
        { key: 's', does: `squash${cleansUp}`, act: merging('squash', task !== undefined) },
        { key: 'r', does: `rebase${cleansUp}`, act: merging('rebase', task !== undefined) },
        ...(task ? [{ key: 'K', does: 'merge, and keep the task', act: merging('merge', false) }] : []),
        { key: 'n', does: 'go back' },
      ],
    }),
  );
}
