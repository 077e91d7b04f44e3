import type { Api } from '../protocol/contract/index.ts';
import type { Restored } from '../protocol/contract/restore.ts';
import { PaddockError } from '../protocol/errors.ts';
import { mentionOf } from '../protocol/names.ts';
import type { Pane } from '../protocol/pane.ts';

export const failuresOf = (results: Restored[]): string[] =>
  results.flatMap((result) => (result.error ? `${mentionOf(result)} was not restored. ${result.error}` : []));

type Revivable = Pick<Pane, 'id' | 'restorable'>;

async function restoreIfDown(api: Api, { id, restorable }: Revivable): Promise<void> {
  const [failure] = restorable ? failuresOf(await api.restore.run({ panes: [id] })) : [];
  if (failure) throw new PaddockError('refused', failure);
}

/** Has an agent go on with a turn that a reboot cut short. */
export async function carryOn(api: Api, pane: Revivable): Promise<void> {
  await restoreIfDown(api, pane);
  await api.prompts.submit({ pane: pane.id, bytes: new TextEncoder().encode('continue'), queue: true });
  await api.panes.seen({ pane: pane.id });
}

export async function sendAnyway(api: Api, pane: Revivable, ticket: string): Promise<{ queued: boolean }> {
  await restoreIfDown(api, pane);
  return api.prompts.sendAnyway({ ticket });
}
