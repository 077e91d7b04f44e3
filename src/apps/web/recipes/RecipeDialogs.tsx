import type { Recipe } from '../../../protocol/contract/recipes.ts';
import type { Workspace } from '../../../protocol/state.ts';
import { spelledOut } from '../../../protocol/text.ts';
import { useHostSession, usePanes } from '../app/context.ts';
import { useSource } from '../app/store.ts';
import { FormDialog } from '../ui/FormDialog.tsx';
import { asking, startRecipe } from './commands.ts';
import { recipeFrom } from './from-layout.ts';

const spellOut = ({ panes }: Recipe) =>
  panes
    .map(
      (pane, index) =>
        `${index + 1}. ${
          Object.entries(pane)
            .map(([key, value]) => `${key}: ${JSON.stringify(value)}`)
            .join('\n   ') || 'your shell'
        }`,
    )
    .join('\n');

export function RecipeDialogs({ workspace: { id: workspace, path } }: { workspace: Workspace }) {
  const hostSession = useHostSession();
  const question = useSource(asking, (state) => state.question);
  const panes = usePanes(workspace);
  const { api } = hostSession.client;
  const onClose = () => asking.update({ question: null });
  if (!question) return null;

  if (question.type === 'save') {
    const save = async (name: string) => {
      const recipe = recipeFrom(
        panes,
        path,
        (await api.agents.list({})).map(({ id }) => id),
      );
      if (recipe.length === 0) throw new Error('There are no panes to save. Launch some first.');
      await api.recipes.save({ workspace, name, panes: recipe });
    };
    return (
      <FormDialog title="Save as a recipe" field={{ label: 'Name' }} action="Save" submit={save} onClose={onClose}>
        A recipe starts this workspace's agents, commands and shells again. It replaces one of the same name.
      </FormDialog>
    );
  }
  const { recipe } = question;
  const trust = question.type === 'trust';
  const submit = async () =>
    trust
      ? hostSession.attempt(() => startRecipe(hostSession, workspace, recipe))
      : api.recipes.remove({ workspace, name: recipe.name });
  return (
    <FormDialog
      title={`${trust ? 'Trust' : 'Delete'} ${recipe.name}?`}
      action={trust ? 'Trust and run' : 'Delete'}
      destructive={!trust}
      submit={submit}
      onClose={onClose}
    >
      {trust ? "It comes from the repository's paddock.toml, and starts:" : 'It starts:'}
      <samp className="recipe-content">{spelledOut(spellOut(recipe))}</samp>
    </FormDialog>
  );
}
