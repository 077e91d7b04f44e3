import { BookPlus, Play, Trash2, TriangleAlert } from 'lucide-react';
import type { Recipe } from '../../../protocol/contract/recipes.ts';
import { messageOf } from '../../../protocol/errors.ts';
import { device } from '../app/device.ts';
import type { HostSession } from '../app/host-session.ts';
import { Store } from '../app/store.ts';
import type { Choice, PaletteSource } from '../commands/registry.ts';

export type RecipeQuestion = { type: 'save' } | { type: 'trust' | 'remove'; recipe: Recipe };

/** What the user is being asked about the workspace in view. */
export const asking = new Store<{ question: RecipeQuestion | null }>({ question: null });

export async function startRecipe(
  { client }: HostSession,
  workspace: string,
  { name, untrusted }: Recipe,
): Promise<void> {
  const { scheme } = device.getSnapshot();
  const { failures } = await client.api.recipes.run({ workspace, name, scheme, trust: untrusted ?? undefined });
  if (failures.length > 0) throw new Error(failures.join(' '));
}

const ask = (question: RecipeQuestion) => asking.update({ question });

async function choicesIn(hostSession: HostSession, workspace: string): Promise<Omit<Choice, 'id'>[]> {
  const save = { title: 'Save these panes as a recipe…', icon: BookPlus, run: () => ask({ type: 'save' }) };
  try {
    const recipes = await hostSession.client.api.recipes.list({ workspace });
    const start = (recipe: Recipe) =>
      recipe.untrusted
        ? ask({ type: 'trust', recipe })
        : hostSession.attempt(() => startRecipe(hostSession, workspace, recipe));
    return [
      ...recipes.map((recipe) => ({
        title: `Run ${recipe.name}`,
        detail: recipe.source,
        icon: Play,
        run: () => start(recipe),
      })),
      save,
      ...recipes
        .filter(({ source }) => source === 'saved')
        .map((recipe) => ({
          title: `Delete ${recipe.name}…`,
          icon: Trash2,
          run: () => ask({ type: 'remove', recipe }),
        })),
    ];
  } catch (cause) {
    const error = messageOf(cause);
    return [
      {
        title: 'The recipes cannot be read',
        detail: error,
        icon: TriangleAlert,
        run: () => hostSession.ui.update({ error }),
      },
      save,
    ];
  }
}

/** `paddock.toml` can change at any time, so it is read for each search. */
export const recipeSource = (hostSession: HostSession, available: () => boolean): PaletteSource => ({
  id: 'recipes',
  title: 'Recipes',
  async search(query) {
    const workspace = available() && hostSession.workspace?.id;
    const words = query.toLowerCase().split(/\s+/);
    return (workspace ? await choicesIn(hostSession, workspace) : [])
      .filter(({ title }) => words.every((word) => `recipes ${title.toLowerCase()}`.includes(word)))
      .map((choice) => ({ ...choice, id: `recipe ${choice.title}` }));
  },
});
