import type { Services } from '../services.ts';
import { api } from './api.ts';

export const recipeRoutes = ({ recipes }: Services) => ({
  list: api.recipes.list.handler(({ input }) => recipes.list(input.workspace)),
  save: api.recipes.save.handler(({ input, context }) =>
    recipes.save(context.session, input.workspace, input.name, input.panes),
  ),
  remove: api.recipes.remove.handler(({ input, context }) =>
    recipes.save(context.session, input.workspace, input.name, null),
  ),
  run: api.recipes.run.handler(({ input, context }) => recipes.run(context.session, input)),
});
