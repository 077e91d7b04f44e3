import { failuresOf } from '../../../client/restore.ts';
import type { Api } from '../../../protocol/contract/index.ts';
import { comebackTable, noticesOf } from '../comebacks.ts';
import { count } from '../output.ts';
import type { Questions } from './questions.ts';

/** Offers to bring back what a reboot ended. Either answer ends the offer. Gives what could not be restored. */
export async function offerRestore(api: Api, questions: Questions): Promise<string[]> {
  const plan = await api.restore.plan({});
  if (plan.length === 0) return [];
  const panes = plan.map(({ pane }) => pane);
  questions.say(
    'These ended when the machine went down. No other command is run again.',
    '',
    ...comebackTable(plan).split('\n'),
    ...noticesOf(plan),
    '',
  );
  // Neither answer can be taken back, so there is no default.
  if (await questions.yesOrNo(`Restore ${count(plan.length, 'pane')}?`))
    return failuresOf(await api.restore.run({ panes }));
  await api.restore.decline({ panes });
  return [];
}
