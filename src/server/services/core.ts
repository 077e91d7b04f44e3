import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { ADAPTERS } from '../../agents/adapters.ts';
import { Agents } from '../../agents/agents.ts';
import { checkedConfig } from '../../agents/profiles.ts';
import { CheckoutRecords } from '../../features/checkouts/records.ts';
import { portsAt } from '../../features/checkouts/setup.ts';
import { GroupAdmission } from '../../features/groups/admission.ts';
import { Budgets } from '../../features/groups/budgets.ts';
import { GroupRecords } from '../../features/groups/records.ts';
import { History } from '../../features/history/history.ts';
import { Homes } from '../../features/history/homes.ts';
import { SavedFlags } from '../../features/history/saved-flags.ts';
import { Inbox } from '../../features/inbox/inbox.ts';
import { queueHeldPrompts } from '../../features/prompts/held-prompts.ts';
import { Prompts } from '../../features/prompts/prompts.ts';
import { TaskRecords } from '../../features/tasks/records.ts';
import { SandboxSpecs } from '../../features/tasks/sandbox-specs.ts';
import { Worktrees } from '../../git/worktrees.ts';
import { Launcher } from '../../launch/launcher.ts';
import { Places } from '../../launch/places.ts';
import { keepTrails } from '../../launch/trail.ts';
import { Workspaces } from '../../launch/workspaces.ts';
import { PaneFolders } from '../../panes/folders.ts';
import { Loads } from '../../panes/loads.ts';
import { PaneNames } from '../../panes/names.ts';
import { packHistories } from '../../panes/packer.ts';
import { Panes } from '../../panes/panes.ts';
import { openTerminals } from '../../panes/terminals.ts';
import { Settings } from '../../platform/config/settings.ts';
import { LoginEnvironment } from '../../platform/login-environment.ts';
import type { Paths } from '../../platform/paths.ts';
import type { Environment } from '../../platform/programs.ts';
import { Store } from '../../platform/store.ts';
import { Feed } from '../../protocol/feed.ts';
import { Sandboxes } from '../../sandboxes/sandboxes.ts';
import { WebPorts } from '../http/ports.ts';

/** Panes, their agents, and what is stored. `inherited` lists the panes whose pty masters the keeper passed on. */
export function createCore(paths: Paths, inherited: string[]) {
  const feed = new Feed();
  const reporter = (id: string) => (problem: string | null) => feed.report(id, problem);
  const terminals = openTerminals(paths, inherited, reporter('keeper'));
  const store = new Store(paths.database, reporter('store'));
  if (store.damage) feed.notify('damaged-store', store.damage);
  const storedHost = store.value<string>('host');
  const host = storedHost.get() ?? randomBytes(8).toString('hex');
  if (!storedHost.get()) storedHost.put(host);

  const settings = new Settings(paths.config, checkedConfig, store.value('config'), feed);
  const commands = ADAPTERS.map(({ command }) => command);
  const shellSettings = () => ({ shell: settings.user.shell, commands });
  const login = new LoginEnvironment(process.env as Environment, shellSettings, reporter('login'));
  // Panes and workspaces go by tasks' names and checkouts, so the records come before all that acts on them.
  const taskRecords = new TaskRecords(store.table('tasks'), feed);
  const names = new PaneNames(store.value('recent-names'), feed, taskRecords);
  const panes = new Panes(store.table('panes'), feed, terminals, new PaneFolders(paths.panes), names);
  packHistories(panes);
  const workspaces = new Workspaces(
    store.table('workspaces'),
    store.value('recent-workspaces'),
    feed,
    panes,
    (directory) => taskRecords.at(directory)?.project,
  );
  const agents = new Agents(panes, store.table('activity'), settings, login);
  keepTrails(agents);
  const prompts = new Prompts(agents, feed, store.table('prompts'));
  queueHeldPrompts(agents, prompts);

  const checkouts = new CheckoutRecords(store.table('checkouts'));
  const worktrees = new Worktrees(store.table('worktrees'), (path) => checkouts.get(path).spare !== undefined);
  const homes = new Homes(settings, login, store.value('agent-homes'));
  const history = new History(homes, agents, panes, worktrees, feed, paths);
  const sandboxes = new Sandboxes(join(paths.state, 'boxes'), host);
  const webPorts = new WebPorts(store.value('web-ports'), store.value('serving'), settings);
  const specs = new SandboxSpecs(settings, login, taskRecords, host, () => webPorts.all);

  const loads = new Loads(panes);
  const groupRecords = new GroupRecords(store.table('groups'), panes, settings, feed);
  const budgets = new Budgets(groupRecords, panes, agents, loads, sandboxes, specs, login);
  const savedFlags = new SavedFlags(store.table('launches'), history, panes);
  const launcher = new Launcher(
    panes,
    workspaces,
    new Places(sandboxes, paths, (directory) => portsAt(checkouts, directory)),
    settings,
    login,
    new GroupAdmission(groupRecords, budgets, panes, agents),
    savedFlags,
  );

  return {
    paths,
    host,
    feed,
    terminals,
    store,
    settings,
    login,
    panes,
    loads,
    workspaces,
    agents,
    prompts,
    inbox: new Inbox(feed, store.table('snoozes')),
    worktrees,
    history,
    savedFlags,
    sandboxes,
    specs,
    webPorts,
    checkouts,
    taskRecords,
    groupRecords,
    budgets,
    launcher,
  };
}

export type Core = ReturnType<typeof createCore>;
