import { randomBytes } from 'node:crypto';
import { AGENT_MARKERS, Agents } from '../agents/agents.ts';
import { Custody } from '../panes/custody.ts';
import { PaneFolders } from '../panes/folders.ts';
import { Panes } from '../panes/panes.ts';
import { Settings } from '../platform/config/settings.ts';
import { LoginEnvironment } from '../platform/login-environment.ts';
import type { Paths } from '../platform/paths.ts';
import type { Environment } from '../platform/programs.ts';
import { Store } from '../platform/store.ts';
import { Feed } from '../protocol/feed.ts';
import { Workspaces } from '../workspaces/workspaces.ts';

export type Services = ReturnType<typeof createServices>;

/** `inherited` lists the panes whose pty masters the keeper passed to this process. */
export function createServices(paths: Paths, inherited: string[]) {
  const feed = new Feed();
  const reporter = (id: string) => (problem: string | null) => feed.report(id, problem);
  const custody = new Custody(paths, inherited, reporter('keeper'));
  const store = new Store(paths.database, reporter('store'));
  const facts = store.table<unknown>('facts');
  if (!facts.get('host')) facts.put('host', randomBytes(8).toString('hex'));

  const settings = new Settings(paths.config, facts, reporter('config'));
  const login = new LoginEnvironment(process.env as Environment, reporter('login'));
  const folders = new PaneFolders(paths.panes);
  const panes = new Panes({ table: store.table('panes'), facts, feed, custody, folders, agentMarkers: AGENT_MARKERS });
  const agents = new Agents(panes, store.table('activity'), login);
  const workspaces = new Workspaces(store.table('workspaces'), feed, panes);
  panes.adopt((path) => workspaces.open(path).id);

  return { host: String(facts.get('host')), feed, custody, store, facts, settings, login, panes, agents, workspaces };
}
