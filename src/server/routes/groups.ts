import type { Services } from '../services.ts';
import { api } from './api.ts';

export const groupRoutes = ({ groups }: Services) => ({
  find: api.groups.find.handler(({ input }) => groups.find(input.path)),
  choices: api.groups.choices.handler(({ input }) => groups.choices(input.path, input.config)),
  start: api.groups.start.handler(({ input }) => groups.start(input)),
  startWorker: api.groups.startWorker.handler(async ({ input }) => (await groups.startWorker(input)).info),
  promote: api.groups.promote.handler(({ input }) => groups.promote(input.pane)),
});
