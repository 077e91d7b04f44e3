import type { Command } from 'commander';
import type { Explanation, IntegrationPlan } from '../../../protocol/contract/agents.ts';
import { PaddockError } from '../../../protocol/errors.ts';
import { printable } from '../../../protocol/text.ts';
import { JSON_OPTION, PANE_HELP, YES_OPTION } from '../arguments.ts';
import { confirm } from '../confirm.ts';
import { connect } from '../connect.ts';
import { shortName } from '../names.ts';
import { actOnEach, findPanes } from '../operands.ts';
import { fromHome, print, show, table, warn } from '../output.ts';
import { describeState } from '../pane-text.ts';

function describeExplanation({ pane, because, signals }: Explanation): string {
  const rows = signals.map(({ at, source, signal, ignored }) => [
    new Date(at).toLocaleTimeString(),
    source,
    signal,
    ignored ? `ignored: ${ignored}` : '',
  ]);
  return [printable(`${shortName(pane.label)}: ${describeState(pane)}. ${because}`), table(rows)]
    .filter(Boolean)
    .join('\n\n');
}

function describePlan({ benefit, files, install, uninstall }: IntegrationPlan, undo: boolean): string {
  const command = undo ? uninstall : install;
  return [
    ...(undo ? [] : [benefit]),
    ...files.map(({ path, content }) =>
      undo ? `Removes ${fromHome(path)}` : `Writes ${fromHome(path)}:\n${content.trimEnd().replace(/^/gm, '  ')}`,
    ),
    ...(command ? [`Runs: ${command.join(' ')}`] : []),
  ].join('\n\n');
}

export function agentCommands(program: Command): void {
  program
    .command('agents')
    .summary('list the known agents, and which are installed')
    .description('list the agents that Paddock knows, and which are installed')
    .option(...JSON_OPTION)
    .action(async (options) => {
      const agents = await (await connect()).api.agents.list({});
      const rows = agents.map(({ id, name, path, model }) => [id, name, path ?? 'not installed', model ?? '']);
      show(agents, options, () => table([['ID', 'NAME', 'PROGRAM', 'MODEL'], ...rows]));
    });

  program
    .command('models')
    .description("list an agent's models, as its CLI gives them")
    .argument('<agent>', "the agent's id")
    .argument('[words...]', 'list only models that match these')
    .option('--refresh', 'ask the CLI again')
    .option(...JSON_OPTION)
    .action(async (agent: string, words: string[], { refresh, json }) => {
      const { models, error } = await (await connect()).api.agents.models({ agent, refresh });
      if (error && models.length === 0) throw new PaddockError('refused', error);
      if (error) warn(`${error}. This is the list from before.`);
      const found = models.filter(({ id, name }) =>
        words.every((word) => `${id} ${name}`.toLowerCase().includes(word.toLowerCase())),
      );
      show(
        found,
        { json },
        () => table(found.map(({ id, name }) => [id, name])) || 'No model matches. --model takes any id.',
      );
    });

  program
    .command('integrate')
    .summary("add lasting hooks to an agent's own settings")
    .description('Shows the hooks that it would add for an agent, and asks first. They do nothing outside a pane.')
    .argument('<agent>', "the agent's id")
    .option('--undo', 'remove them')
    .option(...YES_OPTION)
    .option(...JSON_OPTION)
    .action(async (agent: string, { undo = false, yes, json }) => {
      const { api } = await connect();
      const plan = await api.agents.integrate({ agent, action: 'show' });
      if (undo && !plan.installed) return show(plan, { json }, () => `Paddock has added nothing to ${agent}.`);
      if (!json) print(`${describePlan(plan, undo)}\n`);
      await confirm(undo ? 'Remove this?' : 'Add this?', { yes });
      const done = await api.agents.integrate({ agent, action: undo ? 'undo' : 'install' });
      show(done, { json }, () =>
        undo ? 'Removed.' : `Added, for new launches. \`paddock integrate ${agent} --undo\` removes it.`,
      );
    });

  program
    .command('explain')
    .description("show the signals behind a pane's state")
    .argument('<pane...>', PANE_HELP)
    .option(...JSON_OPTION)
    .action(async (references: string[], options) => {
      const { api } = await connect();
      await actOnEach(await findPanes(api, references), options, {
        act: ({ id }) => api.agents.explain({ pane: id }),
        describe: describeExplanation,
        layout: 'section',
      });
    });

  program
    .command('events')
    .summary('print the state and its changes as JSON lines')
    .description('print the state, and then every change to it, as JSON lines')
    .option('--json', 'the same: it always prints JSON')
    .action(async () => (await import('../events.ts')).streamEvents());
}
