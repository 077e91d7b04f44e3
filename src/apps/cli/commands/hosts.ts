import { type Command, Option } from 'commander';
import { JSON_OPTION, PANE_HELP, parsePort, YES_OPTION } from '../arguments.ts';

const actions = () => import('../host-actions.ts');

const NAME_ARGUMENT = ['<host>', "the host's name"] as const;

export function hostCommands(program: Command): void {
  const host = program.command('host').description('other machines, over SSH or HTTPS');
  host
    .command('add')
    .summary('add a host')
    .description(
      'Adds a host. With --ssh it uses your own ssh, and installs Paddock in your home there once you agree.',
    )
    .argument('<name>', 'what to call it')
    .option('--ssh <target>', 'what you would give ssh')
    .option('--ssh-config <file>', 'in place of ~/.ssh/config')
    .option('--plain', 'install nothing there: its panes run `ssh -t`, and end with the connection')
    .addOption(
      new Option('--url <link>', 'a link from `paddock pair` on a served host').conflicts([
        'ssh',
        'sshConfig',
        'plain',
      ]),
    )
    .addOption(new Option('--ca <file>', 'the certificate that vouches for a served host').conflicts('ssh'))
    .option(...YES_OPTION)
    .option(...JSON_OPTION)
    .action(async (name: string, options, command: Command) => {
      if (options.ssh === undefined && options.url === undefined) command.error('Give --ssh TARGET or --url LINK.');
      await (await actions()).add(name, options);
    });
  host
    .command('ls')
    .description('list the other hosts, and whether each is online')
    .option(...JSON_OPTION)
    .action(async (options) => (await actions()).list(options));
  host
    .command('connect')
    .description("try now, answer ssh's questions, and start its server if that was stopped")
    .argument(...NAME_ARGUMENT)
    .option(...JSON_OPTION)
    .action(async (name: string, options) => (await actions()).reconnect(name, options));
  host
    .command('upgrade')
    .description('install this version there, keeping every pane')
    .argument(...NAME_ARGUMENT)
    .option(...YES_OPTION)
    .option(...JSON_OPTION)
    .action(async (name: string, options) => (await actions()).upgrade(name, options));
  host
    .command('forward')
    .description("make a port of an SSH host's loopback one of this machine's, and print its address")
    .argument(...NAME_ARGUMENT)
    .argument('<port>', 'the port there', parsePort)
    .option(...JSON_OPTION)
    .action(async (name: string, port: number, options) => (await actions()).forward(name, port, options));
  host
    .command('rm')
    .description('forget a host, whose server and panes go on')
    .argument(...NAME_ARGUMENT)
    .option(...YES_OPTION)
    .action(async (name: string, options) => (await actions()).remove(name, options));

  program
    .command('move')
    .summary('copy an agent to another host, and resume it there')
    .description(
      "Copies an agent's branch, uncommitted files and conversation to another host, and resumes it there. It stays here too, until you stop it.",
    )
    .argument('<pane>', PANE_HELP)
    .argument('<host[:dir]>', 'where to, or `local`; DIR is the project there (default: the same under that home)')
    .option(...JSON_OPTION)
    .action(async (pane: string, to: string, options) => (await actions()).move(pane, to, options));
}
