import type { Services } from '../services/index.ts';
import { api } from './api.ts';

export const recipeRoutes = ({ recipes }: Services) => ({
  list: api.recipes.list.handler(({ input }) => recipes.list(input.workspace)),
  save: api.recipes.save.handler(({ input }) => recipes.save(input.workspace, input.name, input.panes)),
  remove: api.recipes.remove.handler(({ input }) => recipes.save(input.workspace, input.name, null)),
  run: api.recipes.run.handler(({ input, context }) => recipes.run(input, context.session.agentPane)),
});
