import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type { Launcher } from '../../launch/launcher.ts';
import type { Workspaces } from '../../launch/workspaces.ts';
import type { Pane } from '../../panes/pane.ts';
import type { Panes } from '../../panes/panes.ts';
import { readConfigFile } from '../../platform/config/parse.ts';
import { PROJECT_CONFIG } from '../../platform/project.ts';
import type { Table } from '../../platform/store.ts';
import type { ColorScheme } from '../../protocol/colors.ts';
import { projectConfig, type RecipePane } from '../../protocol/config.ts';
import type { Recipe } from '../../protocol/contract/recipes.ts';
import { messageOf, PaddockError } from '../../protocol/errors.ts';
import type { Pane as PaneInfo } from '../../protocol/pane.ts';
import { didYouMean } from '../../protocol/suggest.ts';

/** What is kept for one workspace, by its path. */
export interface StoredRecipes {
  saved: { name: string; panes: RecipePane[] }[];
  /** Digests of the recipes in its `paddock.toml` that the user has agreed to run. */
  trusted: string[];
}

interface Run {
  workspace: string;
  name: string;
  trust?: string | undefined;
  scheme: ColorScheme;
  env?: Record<string, string> | undefined;
}

const digestOf = (panes: RecipePane[]) => createHash('sha256').update(JSON.stringify(panes)).digest('base64url');
const isNamed = (name: string) => (recipe: { name: string }) => recipe.name.toLowerCase() === name.toLowerCase();

export class Recipes {
  constructor(
    private readonly table: Table<StoredRecipes>,
    private readonly launcher: Launcher,
    private readonly workspaces: Workspaces,
    private readonly panes: Panes,
  ) {}

  list(workspace: string): Recipe[] {
    const { path, saved, trusted } = this.#stored(workspace);
    const written = Object.entries(readConfigFile(join(path, PROJECT_CONFIG), projectConfig).recipes)
      .filter(([name]) => !saved.some(isNamed(name)))
      .map(([name, { panes }]): Recipe => {
        const digest = digestOf(panes);
        return { name, panes, source: 'paddock.toml', untrusted: trusted.includes(digest) ? null : digest };
      });
    return [...saved.map((recipe): Recipe => ({ ...recipe, source: 'saved', untrusted: null })), ...written];
  }

  /** With null `panes`, removes it. */
  save(workspace: string, name: string, panes: RecipePane[] | null): void {
    const { path, saved, trusted } = this.#stored(workspace);
    const others = saved.filter((recipe) => !isNamed(name)(recipe));
    if (!panes && others.length === saved.length)
      throw new PaddockError('not-found', `There is no saved recipe "${name}".`);
    this.table.put(path, { saved: panes ? [...others, { name, panes }] : others, trusted });
  }

  async run(
    { workspace, name, trust, scheme, env }: Run,
    by: Pane | null,
  ): Promise<{ panes: PaneInfo[]; failures: string[] }> {
    const recipes = this.list(workspace);
    const recipe = recipes.find(isNamed(name));
    const advice =
      didYouMean(
        name,
        recipes.map((known) => known.name),
      ) || ' `paddock recipe ls` lists them.';
    if (!recipe) throw new PaddockError('not-found', `There is no recipe "${name}".${advice}`);
    const { path, saved, trusted } = this.#stored(workspace);
    if (recipe.untrusted) {
      if (trust !== recipe.untrusted)
        throw new PaddockError(
          'stale',
          `"${recipe.name}" in ${PROJECT_CONFIG} is new or has changed, and must be read and trusted first.`,
        );
      this.table.put(path, { saved, trusted: [...trusted, trust] });
    }

    const result = { panes: [] as PaneInfo[], failures: [] as string[] };
    for (const [index, { command, directory = '', ...pane }] of recipe.panes.entries()) {
      const request = {
        ...pane,
        workspace,
        scheme,
        env,
        by,
        name: pane.name && this.panes.isFree(pane.name) ? pane.name : undefined,
        cwd: join(path, directory),
        args: command ? ['/bin/sh', '-c', command] : [],
      };
      await this.launcher.launch(request).then(
        ({ info }) => result.panes.push(info),
        (error) => result.failures.push(`Pane ${index + 1} of "${recipe.name}": ${messageOf(error)}`),
      );
    }
    return result;
  }

  #stored(workspace: string): StoredRecipes & { path: string } {
    const { path } = this.workspaces.get(workspace);
    return { path, saved: [], trusted: [], ...this.table.get(path) };
  }
}
