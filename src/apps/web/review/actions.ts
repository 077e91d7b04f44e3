import { checkoutName } from '../../../client/checkouts.ts';
import type { CheckoutInfo, TrashEntry } from '../../../protocol/checkout.ts';
import type { HostSession } from '../app/host-session.ts';

export function tellOfRemoval({ ui }: HostSession, name: string, notice: string | null): void {
  ui.update({
    notice: [`${name} is in the trash, and can be restored for 14 days.`, notice].filter(Boolean).join(' '),
  });
}

export async function restoreFromTrash({ client, ui }: HostSession, { id, kind, task }: TrashEntry): Promise<void> {
  const restored = await client.api.trash.restore({ id });
  const name = task?.title ?? checkoutName(restored);
  ui.update({ notice: restored.notice ?? (kind === 'discard' ? null : `Restored ${name}.`) });
}

export function push(hostSession: HostSession, checkout: CheckoutInfo): void {
  const { client, ui } = hostSession;
  hostSession.attempt(async () => {
    ui.update({ notice: `Pushing ${checkoutName(checkout)}…` });
    const { remote, branch } = await client.api.review
      .push({ checkout: checkout.path })
      .finally(() => ui.update({ notice: null }));
    ui.update({ notice: `Pushed ${branch} to ${remote}.` });
  });
}
