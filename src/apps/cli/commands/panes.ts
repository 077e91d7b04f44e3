import type { Command } from 'commander';
import { sharingWarning } from '../../../client/checkouts.ts';
import { alsoEnds } from '../../../client/daemons.ts';
import { warnOfAliases } from '../aliases.ts';
import { CONFIG_OPTION, JSON_OPTION, PANE_HELP, parseSize, YES_OPTION } from '../arguments.ts';
import { here, offerTrust } from '../checkouts.ts';
import { confirm } from '../confirm.ts';
import { connect } from '../connect.ts';
import { elsewhere } from '../elsewhere.ts';
import { describePane, whereOf, workspaceNames } from '../names.ts';
import { actOnEach, allOf, findPanes } from '../operands.ts';
import { show, warn } from '../output.ts';
import { paneTable } from '../pane-text.ts';
import { otherHost, pathThere } from '../target.ts';

export function paneCommands(program: Command): void {
  program
    .command('new')
    .summary('start a pane')
    .description("Starts a pane with this command's environment, and prints its name.")
    .usage('[options] [-- ARGS...]')
    .argument('[args...]', 'the command (default: your shell), or with --agent extra flags for the agent')
    .option('--agent <id>', 'start an agent; `paddock agents` lists them')
    .option('--prompt <text>', "the agent's first prompt")
    .option('--model <model>', "the agent's model")
    .option('--name <name>', "the pane's name (default: a fresh one)")
    .option('--cwd <dir>', 'where it starts (default: here)')
    .option(
      '--worktree [branch]',
      "in that branch's own checkout, which is made if there is none (default: named after the prompt)",
    )
    .option('--base <branch>', "what a new branch starts from (default: this checkout's branch)")
    .option('--size <COLSxROWS>', 'its size until a client takes control', parseSize)
    .option('--private', 'keep its output off the disk')
    .option(...CONFIG_OPTION)
    .option(...JSON_OPTION)
    .action(
      async (args: string[], { json, cwd = '.', config, worktree: branch, base, ...options }, command: Command) => {
        if (!options.agent && (options.prompt ?? options.model) !== undefined)
          command.error('--prompt and --model need --agent.');
        if (base !== undefined && branch === undefined) command.error('--base needs --worktree.');
        const { api } = await connect();
        const { reach, directory = '.' } = otherHost() ?? {};
        const plain = reach?.host.workspace && {
          workspace: reach.host.workspace,
          remoteCwd: /^[/~]/.test(cwd) ? cwd : `${directory}/${cwd}`,
        };
        if (branch !== undefined && !plain) await offerTrust(api, here(pathThere(cwd)));
        const env = process.env as Record<string, string>;
        const { notice, ...pane } = await api.panes.create({
          ...options,
          ...plain,
          args,
          env,
          cwd: pathThere(cwd),
          worktree: branch === undefined ? undefined : { branch: branch === true ? undefined : branch, base },
          config: config && pathThere(config),
        });
        if (notice) warn(notice);
        if (typeof branch === 'string' && pane.agent) {
          const others = (await api.panes.list({})).filter(({ id, cwd }) => id !== pane.id && cwd === pane.cwd);
          const warning = sharingWarning(branch, others);
          if (warning) warn(warning);
        }
        show(pane, { json }, ({ name }) => name);
        if (!plain) await warnOfAliases(api, [options.agent?.toLowerCase()]);
      },
    );

  program
    .command('ls')
    .description('list all panes')
    .option('--all-hosts', "other hosts' too, as they are or were last seen")
    .option(...JSON_OPTION)
    .action(async (options) => {
      const { api } = await connect();
      const { kind, name } = otherHost()?.reach.host ?? {};
      const own = (await api.panes.list({})).filter(({ plainHost }) => kind !== 'plain' || plainHost === name);
      const panes = options.allHosts ? [...own, ...(await elsewhere(api)).panes] : own;
      const workspaces = options.json ? new Map() : await workspaceNames(api);
      show(panes, options, () =>
        panes.length > 0 ? paneTable(panes, workspaces) : 'No panes. `paddock new` starts one.',
      );
      if (!options.json && own.some(({ restorable }) => restorable))
        warn('`paddock restore` brings back those that are restorable.');
    });

  program
    .command('read')
    .summary("print a pane's screen")
    .description("Prints a pane's screen as plain text, with wrapped lines joined.")
    .argument('<pane...>', PANE_HELP)
    .option('--history', 'print all its scrollback too')
    .option(...JSON_OPTION)
    .action(async (references: string[], options) => {
      const { api } = await connect();
      await actOnEach(await findPanes(api, references), options, {
        act: ({ id }) => api.panes.read({ pane: id, history: options.history }),
        describe: ({ text }) => text,
        layout: 'section',
      });
    });

  program
    .command('rename')
    .description('give a pane another name')
    .argument('<pane>', PANE_HELP)
    .argument('<name>', 'its new name')
    .option(...JSON_OPTION)
    .action(async (pane: string, name: string, options) => {
      show(await (await connect()).api.panes.rename({ pane, name }), options, () => '');
    });

  program
    .command('stop')
    .summary('end panes and remove them')
    .description('Ends a pane and all its processes, and removes it with its saved output.')
    .argument('<pane...>', PANE_HELP)
    .option(...YES_OPTION)
    .action(async (references: string[], options) => {
      const { api } = await connect();
      const panes = await findPanes(api, references);
      const workspaces = await workspaceNames(api);
      const names = panes.targets.map((pane) => describePane(pane, whereOf(pane, workspaces)));
      const question = `End ${allOf(names)}${names.length > 1 ? ', with all their' : ' and all its'} processes?`;
      const ids = panes.targets.map(({ id }) => id);
      if (!options.yes)
        await confirm(`${question} ${alsoEnds(await api.panes.daemons({ panes: ids }))}`.trim(), options);
      await actOnEach(panes, options, {
        holdsThisCommand: ({ id }) => id === process.env.PADDOCK_PANE,
        async act({ id }) {
          const { notice } = await api.panes.stop({ pane: id });
          if (notice) warn(notice);
        },
      });
    });
}
