import type { Command } from 'commander';
import { JSON_OPTION, YES_OPTION } from '../arguments.ts';

const actions = () => import('../server-actions.ts');

export function serverCommands(program: Command): void {
  const server = program.command('server').description('show, restart or stop the server');
  server
    .command('status')
    .description('show the server, without starting one; exits 1 if none runs')
    .option(...JSON_OPTION)
    .action(async (options) => (await actions()).status(options));
  server
    .command('restart')
    .description('move to the installed version, keeping every pane running')
    .option(...JSON_OPTION)
    .action(async (options) => (await actions()).restart(options));
  server
    .command('stop')
    .description('end the server and every pane')
    .option(...YES_OPTION)
    .option(...JSON_OPTION)
    .action(async (options) => (await actions()).stop(options));

  program
    .command('doctor')
    .description('check what Paddock needs, and find your agents')
    .option(...JSON_OPTION)
    .action(async (options) => (await import('../doctor.ts')).doctor(options));
}
