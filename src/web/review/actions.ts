import { checkoutName } from '../../client/checkouts.ts';
import type { CheckoutInfo, TrashEntry } from '../../protocol/checkout.ts';
import type { Workbench } from '../app/workbench.ts';

export async function restoreFromTrash({ client, ui }: Workbench, { id, kind }: TrashEntry): Promise<void> {
  const restored = await client.api.trash.restore({ id });
  ui.update({ notice: restored.notice ?? (kind === 'checkout' ? `Restored ${checkoutName(restored)}.` : null) });
}

export function push(workbench: Workbench, checkout: CheckoutInfo): void {
  const { client, ui } = workbench;
  workbench.attempt(async () => {
    ui.update({ notice: `Pushing ${checkoutName(checkout)}…` });
    const { remote, branch } = await client.api.review
      .push({ checkout: checkout.path })
      .finally(() => ui.update({ notice: null }));
    ui.update({ notice: `Pushed ${branch} to ${remote}.` });
  });
}
