// Constructs every service, each from those before it. None acts on what an earlier server left until `start.ts` says so.

import { Catalogs } from '../../agents/catalogs.ts';
import { CliRunner } from '../../agents/cli-runner.ts';
import { Integrations } from '../../agents/integrations.ts';
import { OneShots } from '../../agents/one-shots.ts';
import { followTitles } from '../../features/history/titles.ts';
import { Hosts } from '../../features/hosts/hosts.ts';
import { Arrivals } from '../../features/hosts/transfer/arrivals.ts';
import { Departures } from '../../features/hosts/transfer/departures.ts';
import { Alerts } from '../../features/inbox/alerts.ts';
import { AnswerLog } from '../../features/inbox/answer-log.ts';
import { Answers } from '../../features/inbox/answers.ts';
import { NotifyCommand } from '../../features/inbox/notify.ts';
import { PaneItems } from '../../features/inbox/pane-items.ts';
import { RestorePlans } from '../../features/restore/plans.ts';
import { Restorer } from '../../features/restore/restorer.ts';
import { AgentReviews } from '../../features/review/agent-review.ts';
import { Quotas } from '../../features/usage/quotas.ts';
import { Notes } from '../../features/workspaces/notes.ts';
import { Recipes } from '../../features/workspaces/recipes.ts';
import type { Paths } from '../../platform/paths.ts';
import { createAssistantServices } from './assistants.ts';
import { createCore } from './core.ts';
import { createGitServices } from './git.ts';
import { createGroupServices } from './groups.ts';
import { createMergeServices } from './merging.ts';
import { createSleepServices } from './sleep.ts';
import { createTaskServices } from './tasks.ts';

export type Services = ReturnType<typeof createServices>;

/** `build` is the folder that this process runs from. */
export function createServices(paths: Paths, build: string, inherited: string[]) {
  const core = createCore(paths, inherited);
  const { store, feed, settings, login, panes, workspaces, agents, prompts, history, savedFlags, launcher } = core;
  const paneItems = new PaneItems(core.inbox, panes, agents, prompts, feed);
  const git = createGitServices(core);
  const tasks = createTaskServices(core, git);
  const plans = new RestorePlans(history, savedFlags, git.resumer, settings);
  const cli = new CliRunner(login, paths.state);
  const catalogs = new Catalogs(cli, store.table('catalogs'));
  const oneShots = new OneShots(agents, cli);
  const local = {
    id: core.host,
    folder: paths.hosts,
    build,
    loginEnvironment: () => login.get(),
    nodeMirror: () => settings.user.hosts.node_mirror,
  };
  const hosts = new Hosts(store.table('hosts'), feed, local, launcher, panes, workspaces);
  const notify = new NotifyCommand(settings, login, feed);
  followTitles(agents, history);

  const quotas = new Quotas(agents, cli, store.table('quotas'));
  feed.subscribe(({ collection, id, value }) => collection === 'panes' && quotas.notice(id, value));
  return {
    ...core,
    git,
    tasks,
    merging: createMergeServices(core, git, tasks),
    agentReviews: new AgentReviews(git.review, git.comments, oneShots),
    paneItems,
    catalogs,
    groups: createGroupServices(core, git, tasks, plans),
    sleep: createSleepServices(core, tasks, plans),
    assistants: createAssistantServices(core, catalogs),
    answers: new Answers(agents, prompts, core.inbox, new AnswerLog(store.table('answers'))),
    restorer: new Restorer(launcher, plans, panes, store.table('closed'), feed, savedFlags),
    notes: new Notes(store.table('notes'), workspaces, feed),
    recipes: new Recipes(store.table('recipes'), launcher, workspaces, panes),
    integrations: new Integrations(cli, login, paths.integrations),
    quotas,
    oneShots,
    hosts,
    notifyAlerts: new Alerts(feed, hosts, store.value('notified'), (take) => notify.add(take)),
    departures: new Departures(agents, history, login),
    arrivals: new Arrivals(launcher, tasks.worktreeTasks, history, panes, settings, login),
  };
}
