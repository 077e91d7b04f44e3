import type { WebAccess } from '../http/access.ts';
import type { Lifecycle } from '../lifecycle.ts';
import type { Services } from '../services/index.ts';
import { api } from './api.ts';

export const serverRoutes = (lifecycle: Lifecycle) => ({
  status: api.server.status.handler(() => lifecycle.status()),
  restart: api.server.restart.handler(() => lifecycle.restart()),
  stop: api.server.stop.handler(() => lifecycle.stop()),
});

export const webRoutes = ({ workspaces }: Services, web: WebAccess) => ({
  link: api.web.link.handler(({ input }) => web.link(input.path && workspaces.open(input.path).id, input.port)),
});

export const settingsRoutes = ({ settings }: Services) => ({
  file: api.settings.file.handler(() => ({ path: settings.file })),
  set: api.settings.set.handler(({ input }) => settings.set(input.key, input.value)),
});
