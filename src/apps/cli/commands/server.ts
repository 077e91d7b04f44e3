import { type Command, Option } from 'commander';
import { JSON_OPTION, YES_OPTION } from '../arguments.ts';

const actions = () => import('../server-actions.ts');

export function serverCommands(program: Command): void {
  const server = program.command('server').description('show, start, restart or stop the server');
  server
    .command('start')
    .description('start the server, unless it runs')
    .addOption(new Option('--unless-stopped', 'for another host, as it reconnects').hideHelp())
    .option(...JSON_OPTION)
    .action(async (options) => (await actions()).start(options));
  server
    .command('status')
    .description('show the server, without starting one; exits 1 if none runs')
    .option(...JSON_OPTION)
    .action(async (options) => (await actions()).status(options));
  server
    .command('restart')
    .description('move to the installed version, keeping every pane running (on Windows it ends them, and asks first)')
    .option(...YES_OPTION)
    .option(...JSON_OPTION)
    .action(async (options) => (await actions()).restart(options));
  server
    .command('stop')
    .description('end the server and every pane')
    .option(...YES_OPTION)
    .option(...JSON_OPTION)
    .action(async (options) => (await actions()).stop(options));

  const service = program.command('service').description('start the server at login, by systemd or launchd');
  service
    .command('install')
    .description('write a systemd user unit or a launchd agent, and turn it on')
    .action(async () => (await import('../service-actions.ts')).install());
  service
    .command('uninstall')
    .description('remove that, and leave the server and its panes running')
    .action(async () => (await import('../service-actions.ts')).uninstall());

  program
    .command('doctor')
    .description('check what Paddock needs, and find your agents')
    .option(...JSON_OPTION)
    .action(async (options) => (await import('../doctor.ts')).doctor(options));
}
