import type { Command } from 'commander';
import { JSON_OPTION, parsePort } from '../arguments.ts';
import { connect, connectHere } from '../connect.ts';
import { show, warn } from '../output.ts';
import { otherHost, pathThere } from '../target.ts';

export function webCommand(program: Command): void {
  program
    .command('web')
    .summary('open the web workspace')
    .description('Opens the web workspace for this directory. Each call gives a new link, which signs one browser in.')
    .option('--no-open', 'only print the link')
    .option('--port <port>', 'listen on this port of 127.0.0.1 (default: the last one used)', parsePort)
    .option('--app', 'open it in a window of its own (needs Chrome, Chromium, Edge or Brave)')
    .option('--fleet', 'open the fleet view, which shows every agent as a live tile')
    .option(...JSON_OPTION)
    .action(async ({ open, port, app, fleet, json }) => {
      const other = otherHost();
      const { api } = await connect();
      const link = await (other ? (await connectHere()).api : api).web.link({
        path: other ? undefined : pathThere(),
        port,
      });
      if (other)
        link.url += `&host=${other.reach.host.name}&workspace=${(await api.workspaces.open({ path: pathThere() })).id}`;
      if (fleet) link.url += '&view=fleet';
      show(link, { json }, ({ url }) => url);
      const failure = open && (await import('../../../platform/browser.ts')).openInBrowser(link.url, { app });
      if (failure) warn(`${failure} Open the link yourself.`);
    });
}
