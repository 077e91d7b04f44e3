import * as z from 'zod';
import { type RecipePane, recipePanes } from '../config.ts';
import type { Pane } from '../pane.ts';
import { AGENTS, userOnly } from './access.ts';
import { colorScheme, procedure, word } from './common.ts';

/** A named list of panes to start together. */
export interface Recipe {
  name: string;
  panes: RecipePane[];
  /** A saved recipe hides one of the same name in `paddock.toml`. */
  source: 'saved' | 'paddock.toml';
  /** Set while the user has not trusted this very content. Show it to them, and pass this to `run` if they agree. */
  untrusted: string | null;
}

const named = { workspace: z.string(), name: z.string().trim().min(1, 'A recipe needs a name.').max(60) };

export const recipes = {
  list: procedure<Recipe[]>(AGENTS)({ workspace: z.string() }),
  save: procedure(userOnly('change a saved recipe'))({ ...named, panes: recipePanes }),
  remove: procedure(userOnly('change a saved recipe'))(named),
  /** Starts every pane that it can. `failures` says why the others did not start. */
  run: procedure<{ panes: Pane[]; failures: string[] }>({
    ...AGENTS,
    forUser: ({ trust }) => trust !== undefined && 'trust a recipe in paddock.toml',
  })({
    ...named,
    trust: z.string().optional(),
    scheme: colorScheme.default('dark'),
    env: z.record(word, word).optional(),
  }),
};
