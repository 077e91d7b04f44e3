// The commands of the terminal workspace that need no terminal.

import { existsSync } from 'node:fs';
import { instancePaths } from '../../../platform/paths.ts';
import { printable } from '../../../protocol/text.ts';
import { connect, connectIfRunning } from '../connect.ts';
import { show, table } from '../output.ts';
import { findProject } from './project.ts';
import { recoveryOf } from './recovery.ts';

interface Options {
  json?: boolean;
  config?: string;
}

export async function inspect(options: Options): Promise<void> {
  const reports = (await (await connectIfRunning())?.api.views.reports({})) ?? [];
  const described = reports.map(({ pid, target, control, input, errors }) =>
    table([
      ['Process', `${pid}`],
      ['Target', target ? `${target.role} ${target.name}` : 'none'],
      ['Control', `${control}, INPUT ${input ? 'ON' : 'OFF'}`],
      ...(errors.length > 0 ? errors : ['none']).map((error, index) => [index === 0 ? 'Errors' : '', error]),
    ]),
  );
  show(reports, options, () => described.join('\n\n') || 'No terminal workspace is open.');
}

export async function recovery(options: Options): Promise<void> {
  const { path, config } = findProject(options.config);
  // The record is in the server's store, so where there is no store there is no reason to start a server.
  const api = existsSync(instancePaths().database) ? (await connect()).api : undefined;
  const group = (await api?.groups.find({ path })) ?? null;
  const panes = (await api?.panes.list({})) ?? [];
  const restorable = panes.filter((each) => each.restorable).length;
  const pane = panes.find(({ id }) => id === group?.main?.pane)?.name;
  show(recoveryOf(group, { pane, config, restorable }), options, ({ summary, choices }) => {
    const commands = table(choices.map(({ command, does }) => ['', command, `# ${does}`]));
    return choices.length > 0 ? `${printable(summary)} Nothing was run. Choose from:\n${commands}` : printable(summary);
  });
}
