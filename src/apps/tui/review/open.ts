import { keyOf } from '../../../client/all-hosts.ts';
import { checkoutAt, checkoutName } from '../../../client/checkouts.ts';
import type { Pane } from '../../../protocol/pane.ts';
import { subjectOf, type Task } from '../../../protocol/task.ts';
import { entriesOf } from '../chrome/work-list.ts';
import type { OverlayHost } from '../overlays/overlay.ts';
import { isReady } from './ready.ts';
import type { Work } from './reviewed.ts';

export const workOfTask = (task: Task): Work => ({ name: task.title, subject: subjectOf(task), task: task.id });

/** The review and its grammars load on first use. Keys wait, since they are meant for it. */
export function openReview(host: OverlayHost, work: Work, how: 'open' | 'push' = 'open'): Promise<void> {
  return host.withKeysHeld(import('./review.ts').then(({ Review }) => host[how](new Review(host, work))));
}

/** Of a task, or else of the checkout that a pane works in. */
export async function reviewSelection(
  host: OverlayHost,
  task: Task | undefined,
  pane: Pane | undefined,
): Promise<void> {
  if (task) return openReview(host, workOfTask(task));
  if (!pane || pane.plainHost) return host.tell('Select a task, or a pane in a repository.');
  const checkout = checkoutAt(host.host.state, pane.cwd);
  return openReview(host, {
    name: checkout ? checkoutName(checkout) : pane.label,
    subject: { checkout: pane.cwd },
    task: undefined,
  });
}

/** Goes round the list, from a task or a pane of the host that shows. False if there is none. */
export async function reviewNextReady(
  host: OverlayHost,
  { from, includes }: { from: string | undefined; includes: boolean },
): Promise<boolean> {
  const all = entriesOf(host.hosts.filter(({ client }) => client.online));
  const at = all.findIndex((each) => each.host === host.host && each.entry.id === from);
  const ahead = [...all.slice(includes ? Math.max(at, 0) : at + 1), ...all.slice(0, Math.max(at, 0))];
  const next = ahead.find(({ entry }) => isReady(entry));
  if (!next?.entry.task) {
    host.tell(includes ? 'No task is ready.' : 'No other task is ready.');
    return false;
  }
  host.select(keyOf(next.host.name, next.entry.id));
  await openReview(host, workOfTask(next.entry.task));
  return true;
}
