import type { Command } from 'commander';
import { CONFIG_OPTION, JSON_OPTION, parseCount, YES_OPTION } from '../arguments.ts';

const actions = () => import('../group-actions.ts');

const GROUP_ARGUMENT = ['[group]', "the group's id (default: this workspace's)"] as const;

const withLaunchOptions = (command: Command) =>
  command
    .usage('[options] [-- ARGS...]')
    .argument('[args...]', 'the command, or with --agent extra flags for the agent')
    .option('--agent <id>', 'the agent; `paddock agents` lists them')
    .option('--prompt <text>', "the agent's first prompt")
    .option('--model <model>', "the agent's model")
    .option('--name <name>', "the pane's name (default: a fresh one)")
    .option(...CONFIG_OPTION)
    .option(...JSON_OPTION);

/** The terminal workspace has this command too. */
export function startWorkerCommand(parent: Command): void {
  withLaunchOptions(parent.command('start-worker'))
    .description("start a worker in this workspace's group, and print its name")
    .option('--worktree <branch>', "in that branch's own checkout, which is made if there is none")
    .option('--base <ref>', 'what a new branch starts from (default: the branch that you are on)')
    .option('--memory-mb <n>', 'what it reserves (default: as much as the main agent)', parseCount)
    .option('--group <id>', 'refuse unless this is still the group')
    .action(async (args: string[], { base, worktree }, command: Command) => {
      if (base !== undefined && worktree === undefined) command.error('--base needs --worktree.');
      await (await actions()).startWorker(args, command.optsWithGlobals());
    });
}

export function groupCommands(program: Command): void {
  const group = program.command('group').description('a main agent and its workers, under one budget');
  withLaunchOptions(group.command('start'))
    .description("start this workspace's main agent, with the grants in paddock.toml, and print the group's id")
    .option('--resume', 'resume the conversation of a main agent that has stopped, in the same group')
    .action(async (args: string[], options) => (await actions()).start(args, options));
  startWorkerCommand(group);
  group
    .command('ls')
    .description('list all groups')
    .option(...JSON_OPTION)
    .action(async (options) => (await actions()).list(options));
  group
    .command('inspect')
    .description("show a group's grants, whether they are enforced, and what each member uses")
    .argument(...GROUP_ARGUMENT)
    .option(...JSON_OPTION)
    .action(async (id, options) => (await actions()).inspect(id, options));
  for (const [name, description] of [
    ['pause', 'suspend every member, and refuse new ones'],
    ['resume', 'let a paused group go on'],
  ] as const) {
    group
      .command(name)
      .description(description)
      .argument(...GROUP_ARGUMENT)
      .option(...JSON_OPTION)
      .action(async (id, options) => (await actions()).pause(id, name === 'pause', options));
  }
  group
    .command('stop')
    .description("end and remove every member's pane")
    .argument(...GROUP_ARGUMENT)
    .option(...YES_OPTION)
    .action(async (id, options) => (await actions()).stop(id, options));

  program
    .command('top')
    .description("show each pane's memory and CPU")
    .option(...JSON_OPTION)
    .action(async (options) => (await actions()).top(options));
}
