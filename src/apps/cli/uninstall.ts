import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { unregisterLinks } from '../../platform/browser.ts';
import { deleteFolder } from '../../platform/delete.ts';
import { instancePaths, isWithin } from '../../platform/paths.ts';
import { printable } from '../../protocol/text.ts';
import { confirm } from './confirm.ts';
import { connect } from './connect.ts';
import { count, print, warn } from './output.ts';
import { stop } from './server-actions.ts';
import { installedService, uninstall as removeService } from './service-actions.ts';

const listing = (heading: string, items: string[]) =>
  [heading, ...items.map((item) => `  ${printable(item)}`)].join('\n');

export async function uninstall(options: { yes?: boolean }): Promise<void> {
  const paths = instancePaths();
  const { api } = await connect();
  const [panes, agents, hosts] = await Promise.all([api.panes.list({}), api.agents.list({}), api.hosts.list({})]);
  const plans = agents.filter(({ capabilities }) => capabilities.integration);
  const shown = await Promise.all(plans.map(({ id }) => api.agents.integrate({ agent: id, action: 'show' })));
  const integrated = plans.filter((_, index) => shown[index]?.installed);
  // A separate instance shares its user's desktop with the usual one.
  const isUsual = !process.env.PADDOCK_HOME;
  const service = installedService();
  const work = (existsSync(paths.data) ? readdirSync(paths.data) : [])
    .map((name) => join(paths.data, name))
    .filter((path) => !isWithin(paths.state, path) && path !== paths.config);

  const removed = [
    `${count(panes.length, 'pane')}, with their programs and output`,
    `${paths.state}, with its layouts, notes, mail, tasks' records, pinned conversations and sign-ins`,
    ...integrated.map(({ name }) => `Paddock's hooks in ${name}`),
    ...(service ? [service] : []),
  ];
  const kept = [...work, ...[paths.config].filter(existsSync), ...hosts.map(({ name }) => `all on the host ${name}`)];
  process.stderr.write(
    `${listing('This removes:', removed)}\n${listing('It keeps:', ["your branches, and your agents' conversations", ...kept])}\n`,
  );
  await confirm('Go ahead?', options);

  for (const { id, name } of integrated)
    await api.agents
      .integrate({ agent: id, action: 'undo' })
      .catch((error) => warn(`The hooks in ${name} stay: ${error.message}`));
  await stop({ yes: true });
  if (service) removeService();
  if (isUsual) unregisterLinks();
  const leftover = await deleteFolder(paths.state);
  if (leftover) warn(leftover);
  print('Removed. `npm uninstall -g paddock` removes this command too.');
}
