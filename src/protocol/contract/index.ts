import type { ContractRouterClient } from '@orpc/contract';
import { agentTools } from './agent-tools.ts';
import { agents } from './agents.ts';
import { assistants } from './assistants.ts';
import { checkouts, trash } from './checkouts.ts';
import { devServers, files, notes } from './files.ts';
import { groups } from './groups.ts';
import { history } from './history.ts';
import { devices, hosts, serving } from './hosts.ts';
import { inbox, prompts } from './inbox.ts';
import { mail } from './mail.ts';
import { merges } from './merges.ts';
import { panes } from './panes.ts';
import { recipes } from './recipes.ts';
import { restore } from './restore.ts';
import { review } from './review.ts';
import { server, web } from './server.ts';
import { settings } from './settings.ts';
import { sandboxes, tasks } from './tasks.ts';
import { transfer } from './transfer.ts';
import { usage } from './usage.ts';
import { views } from './views.ts';
import { workspaces } from './workspaces.ts';

export const contract = {
  devServers,
  files,
  notes,
  recipes,
  agents,
  assistants,
  agentTools,
  mail,
  merges,
  checkouts,
  groups,
  review,
  trash,
  history,
  hosts,
  devices,
  serving,
  transfer,
  inbox,
  restore,
  panes,
  prompts,
  server,
  settings,
  sandboxes,
  tasks,
  usage,
  views,
  web,
  workspaces,
};

/** Clients import this type alone, so they load no schema. An input's or an output's `bytes` travel beside its JSON. */
export type Api = ContractRouterClient<typeof contract>;
