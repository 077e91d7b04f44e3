import { holding } from '../../../client/checkouts.ts';
import type { CheckoutInfo } from '../../../protocol/checkout.ts';
import type { HostSession } from '../app/host-session.ts';
import { remembered, Store } from '../app/store.ts';

/** With `split`, the old lines go beside the new. */
export const reviewing = remembered('paddock.review', { split: true });

export type CheckoutAction = 'commit' | 'pull-request' | 'merge' | 'base' | 'remove';

/** `directory` says of which project. */
export type CheckoutDialog = { type: 'trash'; directory: string } | { type: CheckoutAction; checkout: CheckoutInfo };

export const checkoutDialog = new Store<{ open: CheckoutDialog | null }>({ open: null });

export const openDialog = (open: CheckoutDialog): void => checkoutDialog.update({ open });

/** Shows the changes of the checkout that holds a directory: on its task's page, if it has a task. */
export function openReview(hostSession: HostSession, directory: string): void {
  const worktrees = Object.values(hostSession.state.tasks).map(({ id, files }) => ({ id, path: files }));
  const task = holding(worktrees, directory);
  if (task) hostSession.showView('task', { task: task.id, tab: 'changes' });
  else hostSession.showView('review', { checkout: directory });
}
