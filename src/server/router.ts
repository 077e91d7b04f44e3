import { type AnyProcedure, call, getRouter, ValidationError } from '@orpc/server';
import type * as z from 'zod';
import { sentenceOf } from '../protocol/complaints.ts';
import { PaddockError } from '../protocol/errors.ts';
import type { Web } from './http/index.ts';
import type { Lifecycle } from './lifecycle.ts';
import { agentToolRoutes } from './routes/agent-tools.ts';
import { agentRoutes } from './routes/agents.ts';
import { api } from './routes/api.ts';
import { assistantRoutes } from './routes/assistants.ts';
import { checkoutRoutes, trashRoutes } from './routes/checkouts.ts';
import { deviceRoutes, servingRoutes } from './routes/devices.ts';
import { devServerRoutes, fileRoutes, noteRoutes } from './routes/files.ts';
import { groupRoutes } from './routes/groups.ts';
import { historyRoutes, restoreRoutes } from './routes/history.ts';
import { hostRoutes } from './routes/hosts.ts';
import { inboxRoutes, promptRoutes } from './routes/inbox.ts';
import { mailRoutes } from './routes/mail.ts';
import { mergeRoutes } from './routes/merging.ts';
import { paneRoutes } from './routes/panes.ts';
import { recipeRoutes } from './routes/recipes.ts';
import { reviewRoutes } from './routes/review.ts';
import { serverRoutes, settingsRoutes, webRoutes } from './routes/server.ts';
import { sandboxRoutes, taskRoutes } from './routes/tasks.ts';
import { transferRoutes } from './routes/transfer.ts';
import { usageRoutes } from './routes/usage.ts';
import { viewRoutes } from './routes/views.ts';
import { workspaceRoutes } from './routes/workspaces.ts';
import type { Services } from './services/index.ts';
import type { SessionHost } from './session.ts';

function createRouter(services: Services, lifecycle: Lifecycle, web: Web) {
  return api.router({
    agents: agentRoutes(services),
    assistants: assistantRoutes(services),
    agentTools: agentToolRoutes(services),
    checkouts: checkoutRoutes(services),
    devServers: devServerRoutes(services),
    files: fileRoutes(services),
    groups: groupRoutes(services),
    history: historyRoutes(services),
    hosts: hostRoutes(services),
    devices: deviceRoutes(web),
    serving: servingRoutes(web),
    transfer: transferRoutes(services),
    inbox: inboxRoutes(services),
    mail: mailRoutes(services),
    merges: mergeRoutes(services),
    notes: noteRoutes(services),
    panes: paneRoutes(services),
    prompts: promptRoutes(services),
    recipes: recipeRoutes(services),
    restore: restoreRoutes(services),
    review: reviewRoutes(services),
    sandboxes: sandboxRoutes(services),
    server: serverRoutes(lifecycle),
    settings: settingsRoutes(services),
    tasks: taskRoutes(services),
    trash: trashRoutes(services),
    usage: usageRoutes(services),
    views: viewRoutes(services),
    web: webRoutes(services, web.local),
    workspaces: workspaceRoutes(services),
  });
}

const invalidInput = ({ issues }: ValidationError) =>
  new PaddockError('invalid', (issues as z.core.$ZodIssue[]).map(sentenceOf).join(' '));

/** The areas of the API that could show an operation half done, until `recovered`. */
const AFTER_RECOVERY = new Set(['checkouts', 'merges', 'review', 'tasks', 'trash']);

export function createCallHandler(
  services: Services,
  lifecycle: Lifecycle,
  web: Web,
  recovered: Promise<unknown>,
): SessionHost['call'] {
  const router = createRouter(services, lifecycle, web);
  return async (session, path, input) => {
    // The session has found it in the contract.
    const procedure = getRouter(router, path) as AnyProcedure;
    if (AFTER_RECOVERY.has(`${path[0]}`)) await recovered;
    try {
      return await call(procedure, input, { context: { session } });
    } catch (error) {
      throw error instanceof Error && error.cause instanceof ValidationError ? invalidInput(error.cause) : error;
    }
  };
}
