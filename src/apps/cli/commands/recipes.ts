import type { Command } from 'commander';
import type { Recipe } from '../../../protocol/contract/recipes.ts';
import { spelledOut } from '../../../protocol/text.ts';
import { JSON_OPTION, YES_OPTION } from '../arguments.ts';
import { confirm } from '../confirm.ts';
import { connect } from '../connect.ts';
import { workspaceNames } from '../names.ts';
import { count, show, table, warn } from '../output.ts';
import { paneTable } from '../pane-text.ts';
import { pathThere } from '../target.ts';

/** All of it, since the user is deciding whether to trust it. */
const spellOut = ({ panes }: Recipe) =>
  panes
    .map(
      (pane, index) =>
        `  ${index + 1}. ${spelledOut(Object.keys(pane).length > 0 ? JSON.stringify(pane) : 'your shell')}`,
    )
    .join('\n');

async function recipesHere() {
  const { api } = await connect();
  const { id: workspace } = await api.workspaces.open({ path: pathThere() });
  return { api, workspace, recipes: await api.recipes.list({ workspace }) };
}

export function recipeCommands(program: Command): void {
  const recipe = program
    .command('recipe')
    .summary("list or run this workspace's named sets of panes")
    .description('list or run the named sets of panes of this workspace');
  recipe
    .command('ls')
    .description('list the recipes that are saved or in paddock.toml')
    .option(...JSON_OPTION)
    .action(async (options) => {
      const { recipes } = await recipesHere();
      const rows = recipes.map(({ name, panes, source, untrusted }) => [
        name,
        count(panes.length, 'pane'),
        source,
        untrusted ? 'not trusted yet' : '',
      ]);
      show(
        recipes,
        options,
        () => table(rows) || 'No recipes. Save a layout in the web workspace, or write one in paddock.toml.',
      );
    });

  recipe
    .command('run')
    .description("start a recipe's panes; one in paddock.toml is shown first, until you have trusted it")
    .argument('<name>', "the recipe's name")
    .option(...YES_OPTION)
    .option(...JSON_OPTION)
    .action(async (name: string, options) => {
      const { api, workspace, recipes } = await recipesHere();
      const found = recipes.find((known) => known.name.toLowerCase() === name.trim().toLowerCase());
      if (found?.untrusted) {
        warn(`This recipe comes from the repository's paddock.toml, and would start:\n${spellOut(found)}`);
        await confirm('Trust it, and run it?', options);
      }
      const env = process.env as Record<string, string>;
      const { panes, failures } = await api.recipes.run({ workspace, name, trust: found?.untrusted ?? undefined, env });
      const workspaces = await workspaceNames(api);
      show(panes, options, () => (panes.length > 0 ? paneTable(panes, workspaces) : ''));
      failures.forEach(warn);
      if (failures.length > 0) process.exitCode = 1;
    });
}
