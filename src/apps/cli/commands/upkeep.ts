import { type Command, Option } from 'commander';
import { JSON_OPTION, YES_OPTION } from '../arguments.ts';

export function upkeepCommands(program: Command): void {
  program
    .command('demo')
    .summary('look around, with scripted agents')
    .description(
      'Opens the web workspace on a throwaway instance with scripted agents, which call no model. Ctrl-C removes it all.',
    )
    .option('--no-open', 'only print the link')
    .addOption(new Option('--tui', 'show the terminal workspace instead, until you detach').conflicts(['open', 'json']))
    .option(...JSON_OPTION)
    .action(async (options) => (await import('../demo/demo.ts')).demo(options));

  program
    .command('upgrade')
    .summary('install Paddock again, and keep every pane')
    .description('install Paddock again from where it came, and restart the server with every pane kept')
    .option('--from <source>', 'a git URL, a tarball or a clone, now and from now on')
    .action(async (options) => (await import('../upgrade.ts')).upgrade(options));

  program
    .command('uninstall')
    .summary("remove Paddock's state, but none of your work")
    .description('end every pane, and remove the state and the integrations, but none of your work')
    .option(...YES_OPTION)
    .action(async (options) => (await import('../uninstall.ts')).uninstall(options));
}
