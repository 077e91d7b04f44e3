import type { Services } from '../services/index.ts';
import { api } from './api.ts';

export const agentRoutes = ({ agents, catalogs, integrations }: Services) => ({
  list: api.agents.list.handler(async () =>
    (await agents.list()).map((agent) => ({
      ...agent,
      capabilities: { ...agent.capabilities, models: agent.capabilities.models || catalogs.hasModelSource(agent.id) },
    })),
  ),
  models: api.agents.models.handler(({ input }) => catalogs.models(agents.profile(input.agent), input.refresh)),
  explain: api.agents.explain.handler(({ input }) => agents.explain(input.pane)),
  integrate: api.agents.integrate.handler(({ input }) =>
    integrations.integrate(agents.profile(input.agent), input.action),
  ),
});
