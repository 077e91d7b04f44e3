import type { CheckoutInfo } from '../../../protocol/checkout.ts';
import type { HostSession } from '../app/host-session.ts';
import { remembered, Store } from '../app/store.ts';

interface Reviewing {
  /** Any directory in the checkout. */
  directory: string | null;
  /** Its whole fan-out is shown, side by side. */
  batch: string | null;
  /** The old lines go beside the new. */
  split: boolean;
}

/** What the review shows. It comes back after a reload. */
export const reviewing = remembered<Reviewing>('paddock.review', { directory: null, batch: null, split: true });

export type CheckoutAction = 'commit' | 'pull-request' | 'merge' | 'base' | 'remove';

/** `directory` says of which project. */
export type CheckoutDialog =
  { type: 'isolate' | 'trash'; directory: string } | { type: CheckoutAction; checkout: CheckoutInfo };

export const checkoutDialog = new Store<{ open: CheckoutDialog | null }>({ open: null });

export const openDialog = (open: CheckoutDialog): void => checkoutDialog.update({ open });

export function openReview(hostSession: HostSession, directory: string, batch: string | null = null): void {
  reviewing.update({ directory, batch });
  hostSession.showView('review');
}
