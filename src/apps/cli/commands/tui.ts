import { type Command, Option } from 'commander';
import { CONFIG_OPTION, JSON_OPTION, YES_OPTION } from '../arguments.ts';
import { print } from '../output.ts';
import { startWorkerCommand } from './groups.ts';

export function tuiCommands(program: Command): void {
  const scripted = () => import('../tui/scripted.ts');
  const tui = program
    .command('tui')
    .summary('open the terminal workspace (also: paddock)')
    .description(
      'Opens the terminal workspace in this directory, with every task and pane. Ctrl-g ? lists the keys, and Ctrl-g d detaches.\n' +
        'With any option it opens a group: a main agent and its workers. That opens observing, and Ctrl-g c takes control.',
    )
    .option('--agent <id>', 'the main agent to start, in place of choosing from a list')
    .option('--new', 'start a new main agent in place of one that has stopped')
    .addOption(
      new Option('--resume', 'resume the conversation of a main agent that has stopped').conflicts(['new', 'agent']),
    )
    .option(...CONFIG_OPTION)
    .option(...YES_OPTION)
    .action(async (options) => {
      if (process.stdin.isTTY && process.stdout.isTTY) print(await (await import('../tui/open.ts')).openTui(options));
      else tui.outputHelp();
    });

  tui
    .command('plan')
    .description('print the resolved settings and paths, and change nothing')
    .option('--agent <id>', 'as for `paddock tui`')
    .option(...CONFIG_OPTION)
    .option(...JSON_OPTION)
    .action(async (_, command: Command) => (await import('../tui/plan.ts')).plan(command.optsWithGlobals()));

  tui
    .command('inspect')
    .description('print the target, control state and errors of each open terminal workspace')
    .option(...JSON_OPTION)
    .action(async (options) => (await scripted()).inspect(options));

  tui
    .command('recovery')
    .description('report an interrupted start or a stopped main agent, with commands to choose from')
    .option(...CONFIG_OPTION)
    .option(...JSON_OPTION)
    .action(async (_, command: Command) => (await scripted()).recovery(command.optsWithGlobals()));

  startWorkerCommand(tui);
}
