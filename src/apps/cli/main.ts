import { readFileSync } from 'node:fs';
import { Command, CommanderError } from 'commander';
import { expandHome } from '../../platform/paths.ts';
import { hasCode, messageOf } from '../../protocol/errors.ts';
import { THIS_HOST } from '../../protocol/host.ts';
import { attachCommand } from './commands/attach.ts';
import { inputCommands } from './commands/input.ts';
import { paneCommands } from './commands/panes.ts';
import { waitCommand } from './commands/wait.ts';
import { Exit, exitStatusOf } from './exit.ts';
import { groupHelp } from './help.ts';
import { print, warn } from './output.ts';
import { PACKAGE_ROOT } from './package.ts';
import { parseHost, takeHost } from './target.ts';

const EPILOGUE = `
Start with:
  paddock                        the terminal workspace for this directory
  paddock web                    the web workspace for this directory
  paddock new --agent claude     an agent in a pane that outlives this terminal
  paddock attach NAME --control  that pane, here
  paddock demo                   a look around, with no agent installed

\`paddock COMMAND --help\` has a command's arguments and options.
Exit status: 0 done, 1 failed or refused, 2 wrong usage, 3 timed out.
PADDOCK_HOME=DIR runs a separate instance, with all its files under DIR.`;

const program = new Command('paddock')
  .description('Runs and supervises coding agents in real terminals that cannot be lost.')
  .exitOverride()
  .configureOutput({ outputError: (text) => warn(text.replace(/^error: /, '').trimEnd()) })
  .configureHelp({ subcommandTerm: (command) => command.name() })
  .showHelpAfterError('Add --help to see the usage.')
  .addHelpText('after', EPILOGUE)
  .option('--host <name[:dir]>', 'send any command to another host, in that directory (default: its home)')
  .option('-V, --version', 'print the version')
  .on('option:version', () => {
    print(JSON.parse(readFileSync(`${PACKAGE_ROOT}/package.json`, 'utf8')).version);
    throw new CommanderError(0, 'version', '');
  })
  .enablePositionalOptions();

const frequentCommands = [paneCommands, inputCommands, waitCommand, attachCommand];

/** Loading and defining every command would delay each, so this stops once it has the one that is wanted. */
export async function defineCommands(wanted?: string): Promise<Command> {
  const hasWanted = () => program.commands.some((command) => command.name() === wanted);
  const defineFrom = (definitions: ((program: Command) => void)[]) => {
    while (definitions.length > 0 && !hasWanted()) definitions.shift()?.(program);
  };
  defineFrom(frequentCommands);
  if (!hasWanted()) defineFrom((await import('./other-commands.ts')).otherCommands);
  groupHelp(program);
  return program;
}

/** Whether these arguments of bare `paddock` are those of `paddock tui`. */
const impliesTui = ([first = '']: string[]): boolean => /^(-y|--(agent|config|new|resume|yes)(=.*)?)$/s.test(first);

export async function run(): Promise<void> {
  // A reader such as `head` may close the pipe early.
  process.stdout.on('error', (error) => hasCode(error, 'EPIPE') && process.exit());
  try {
    const { host, rest: args } = takeHost(process.argv.slice(2));
    await defineCommands(args[0]);
    if (host === '') program.error('--host needs the name of a host. `paddock host ls` lists them.');
    const { name, directory } = parseHost(host ?? THIS_HOST);
    if (name === undefined && directory) process.chdir(expandHome(directory));
    if (name !== undefined)
      program.hook('preAction', async (_, command) =>
        (await import('./reaching.ts')).aimCommandAt(name, directory, command),
      );
    if (args.length === 0 && !(process.stdin.isTTY && process.stdout.isTTY)) program.outputHelp();
    else await program.parseAsync(args.length === 0 || impliesTui(args) ? ['tui', ...args] : args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : Exit.usage;
    else {
      const cause = messageOf(error).includes('uv_cwd')
        ? 'This directory no longer exists. Change to another.'
        : messageOf(error);
      warn(cause + (hasCode(error, 'control-held') ? ' Add --take to do that.' : ''));
      process.exitCode = exitStatusOf(error);
    }
  }
  // Open connections would keep the process alive.
  process.stderr.write('', () => process.stdout.write('', () => process.exit()));
}
