import { join } from 'shlex';
import type { Api } from '../../protocol/contract/index.ts';
import type { Comeback } from '../../protocol/contract/restore.ts';
import { EXIT_UNKNOWN } from '../../protocol/pane.ts';
import { listed } from '../../protocol/text.ts';
import { shortName } from './names.ts';
import { excerpt, fromHome, table } from './output.ts';

export const comebackTable = (comebacks: Comeback[]): string =>
  table([
    ['PANE', 'STARTS', 'CONVERSATION', 'DIRECTORY'],
    ...comebacks.map(({ label, agent, flags, title, cwd }) => [
      shortName(label),
      agent ? join([agent, ...flags]) : 'a shell',
      excerpt(title ?? (agent ? '(a new one)' : ''), 40),
      fromHome(cwd),
    ]),
  ]);

export const noticesOf = (comebacks: Comeback[]): string[] =>
  comebacks.flatMap(({ label, notice }) => (notice ? `${shortName(label)}: ${notice}` : []));

/** Names the tasks that were running when the machine went down, which no restore sets going. Ask before a restore. */
export async function cutShortNotice(api: Api): Promise<string | null> {
  const lost = (await api.panes.list({})).filter(({ exitCode, task }) => task && exitCode === EXIT_UNKNOWN);
  if (lost.length === 0) return null;
  const tasks = (await api.tasks.list({})).filter(
    ({ status, pane }) => (status === 'failed' || status === 'running') && lost.some(({ id }) => id === pane),
  );
  if (tasks.length === 0) return null;
  const titles = listed(tasks.map(({ title }) => `"${shortName(title)}"`));
  return `Cut short: ${titles}. To carry on: \`paddock task retry ${tasks.map(({ id }) => id).join(' ')}\`.`;
}
