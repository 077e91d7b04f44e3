import { randomBytes } from 'node:crypto';
import { AGENT_MARKERS } from '../agents/adapters.ts';
import { Agents } from '../agents/agents.ts';
import { Catalogs } from '../agents/catalogs.ts';
import { CliRunner } from '../agents/cli-runner.ts';
import { Integrations } from '../agents/integrations.ts';
import { reportsFolder } from '../agents/listening/hooks.ts';
import { OneShots } from '../agents/one-shots.ts';
import { checkedConfig } from '../agents/profiles.ts';
import { REPORTS_VARIABLE } from '../agents/signals/hooks.ts';
import { AssistantsSwitch } from '../features/assistants/switch.ts';
import { CheckoutRecords } from '../features/checkouts/records.ts';
import { portVariables } from '../features/checkouts/setup.ts';
import { History } from '../features/history/history.ts';
import { Restorer } from '../features/history/restore.ts';
import { Resumer } from '../features/history/resume.ts';
import { Hosts } from '../features/hosts/hosts.ts';
import { Arrivals } from '../features/hosts/transfer/arrivals.ts';
import { Departures } from '../features/hosts/transfer/departures.ts';
import { AnswerLog } from '../features/inbox/answer-log.ts';
import { Answers } from '../features/inbox/answers.ts';
import { Inbox } from '../features/inbox/inbox.ts';
import { queueHeldPrompts } from '../features/prompts/held-prompts.ts';
import { Prompts } from '../features/prompts/prompts.ts';
import { Ages } from '../features/trash/ages.ts';
import { Restoring } from '../features/trash/restoring.ts';
import { Trash } from '../features/trash/trash.ts';
import { Quotas } from '../features/usage/quotas.ts';
import { Notes } from '../features/workspaces/notes.ts';
import { Recipes } from '../features/workspaces/recipes.ts';
import { Worktrees } from '../git/worktrees.ts';
import { Workspaces } from '../launch/workspaces.ts';
import { PaneFolders } from '../panes/folders.ts';
import { Loads } from '../panes/loads.ts';
import { Panes } from '../panes/panes.ts';
import { openTerminals } from '../panes/terminals.ts';
import { watchClock } from '../platform/clock.ts';
import { Settings } from '../platform/config/settings.ts';
import { LoginEnvironment } from '../platform/login-environment.ts';
import type { Paths } from '../platform/paths.ts';
import type { Environment } from '../platform/programs.ts';
import { checkoutRoot } from '../platform/project.ts';
import { Store } from '../platform/store.ts';
import { Feed } from '../protocol/feed.ts';
import { age } from '../protocol/text.ts';
import { createGitServices } from './git-services.ts';
import { createGroupServices } from './group-services.ts';
import { recover } from './recovery.ts';
import { createTaskServices } from './task-services.ts';

export type Services = ReturnType<typeof createServices>;

/** `inherited` lists the panes whose pty masters the keeper passed to this process. */
export function createServices(paths: Paths, build: string, inherited: string[]) {
  const feed = new Feed();
  const reporter = (id: string) => (problem: string | null) => feed.report(id, problem);
  const terminals = openTerminals(paths, inherited, reporter('keeper'));
  const store = new Store(paths.database, reporter('store'));
  if (store.damage) feed.notify('damaged-store', store.damage);
  const facts = store.table<unknown>('facts');
  if (!facts.get('host')) facts.put('host', randomBytes(8).toString('hex'));

  const settings = new Settings(paths.config, checkedConfig, facts, feed);
  const login = new LoginEnvironment(process.env as Environment, () => settings.user.shell, reporter('login'));
  const folders = new PaneFolders(paths.panes);
  const records = new CheckoutRecords(store.table('checkouts'));
  const panes = new Panes({
    table: store.table('panes'),
    facts,
    feed,
    terminals,
    folders,
    agentMarkers: AGENT_MARKERS,
    variablesFor: (folder, cwd) => ({
      ...(folder && { [REPORTS_VARIABLE]: reportsFolder(folder) }),
      ...portVariables(records.get(checkoutRoot(cwd) ?? '').ports),
    }),
  });
  const agents = new Agents(panes, store.table('activity'), settings, login);
  const cli = new CliRunner(login, paths.state);
  const catalogs = new Catalogs(cli, store.table('catalogs'));
  const quotas = new Quotas(agents, cli, store.table('quotas'));
  const prompts = new Prompts(agents, feed, store.table('prompts'));
  const inbox = new Inbox(panes, agents, prompts, feed, store.table('snoozes'));
  queueHeldPrompts(agents, prompts);
  const answers = new Answers(agents, prompts, new AnswerLog(store.table('answers')));
  const workspaces = new Workspaces(store.table('workspaces'), facts, feed, panes);
  const notes = new Notes(store.table('notes'), workspaces);
  const launcher = { panes, workspaces, settings, login };
  const recipes = new Recipes(store.table('recipes'), launcher);
  const worktrees = new Worktrees(store.table('worktrees'));
  const history = new History({ ...launcher, agents, worktrees, facts, feed, paths });
  const trash = new Trash(paths.trash, new Ages(facts), reporter('trash'));
  const resumer = new Resumer({ ...launcher, history, worktrees, trash });
  const restorer = new Restorer({
    ...launcher,
    history,
    worktrees,
    agents,
    resumer,
    trash,
    feed,
    closed: store.table('closed'),
  });
  const git = createGitServices({ ...launcher, agents, prompts, worktrees, records, feed, trash }, store, paths);
  const { repositories, merger, setups } = git;
  const tasks = createTaskServices(
    {
      ...launcher,
      facts,
      feed,
      agents,
      prompts,
      history,
      worktrees,
      repositories,
      merger,
      trash,
      setups,
      reviews: records,
    },
    store,
    paths,
  );
  git.review.ofTask = (task, scope) => tasks.tasks.comparison(task, scope);
  const restoring = new Restoring({ trash, repositories, feed, checkouts: git.remover, tasks: tasks.removal });
  panes.adopt((path) => workspaces.open(path).id);
  git.comments.start();
  const recovered = recover({ merger, restoring, tasks });
  const loads = new Loads(panes);
  const groups = createGroupServices(
    {
      ...launcher,
      facts,
      feed,
      agents,
      prompts,
      history,
      restorer,
      loads,
      worktreeMaker: git.worktreeMaker,
      summaries: git.summaries,
      tasks: tasks.tasks,
      sandboxes: tasks.sandboxes,
      specs: tasks.specs,
    },
    store,
    inbox,
  );

  const clockJump = watchClock();
  const host = String(facts.get('host'));

  return {
    /** Looks for what no event tells of. It is called when a client connects, so that nothing need poll. */
    refresh(): void {
      settings.refresh();
      const jump = clockJump();
      const by = `${jump < 0 ? 'back' : 'forward'} by ${age(new Date(0).toISOString(), Math.abs(jump))}`;
      if (jump)
        feed.notify(
          'clock',
          `This machine's clock was set ${by}. Panes are not affected, but ages and times may look wrong.`,
        );
    },
    host,
    feed,
    terminals,
    store,
    facts,
    settings,
    login,
    panes,
    loads,
    agents,
    assistants: new AssistantsSwitch({ panes, settings, login, catalogs, facts, feed, paths }),
    catalogs,
    integrations: new Integrations(cli, login, paths.integrations),
    quotas,
    oneShots: new OneShots(agents, cli),
    hosts: new Hosts({ ...launcher, id: host, table: store.table('hosts'), feed, folder: paths.hosts, build }),
    departures: new Departures({ agents, history, login }),
    arrivals: new Arrivals({ ...launcher, history, worktreeMaker: git.worktreeMaker }),
    git,
    restoring,
    recovered,
    tasks,
    inbox,
    prompts,
    answers,
    workspaces,
    groups,
    notes,
    recipes,
    worktrees,
    history,
    resumer,
    restorer,
  };
}
