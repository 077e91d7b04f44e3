import { tokensUsed } from '../../features/usage/tokens.ts';
import type { Services } from '../services/index.ts';
import { api } from './api.ts';

export function usageRoutes(services: Services) {
  const { quotas, history, worktrees, feed, taskRecords, settings } = services;
  return {
    quotas: api.usage.quotas.handler(({ input }) => quotas.known(input.env)),
    quota: api.usage.quota.handler(({ input }) => quotas.ask(input.agent, input.refresh, input.env)),
    warmUp: api.usage.warmUp.handler(({ context }) => (context.session.isDistant ? undefined : quotas.warmUp())),
    tokens: api.usage.tokens.handler(({ input }) =>
      tokensUsed(history, worktrees, feed, taskRecords.all, settings.user.prices, input),
    ),
  };
}
