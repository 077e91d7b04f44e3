import type { Services } from '../services/index.ts';
import { api } from './api.ts';

export const assistantRoutes = ({ assistants }: Services) => ({
  refresh: api.assistants.refresh.handler(async () => (await assistants.on()).refresh()),
  open: api.assistants.open.handler(async ({ input }) => (await (await assistants.on()).open(input)).info),
  models: api.assistants.models.handler(async ({ input }) =>
    (await assistants.on()).models(input.assistant, input.refresh),
  ),
});
