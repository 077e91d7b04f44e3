import { join } from 'node:path';
import { Alternatives } from '../../features/tasks/alternatives.ts';
import { TaskChecks } from '../../features/tasks/checks.ts';
import { CloneRunner } from '../../features/tasks/clone-runner.ts';
import { TaskCosts } from '../../features/tasks/costs.ts';
import { TaskDevServers } from '../../features/tasks/dev-servers.ts';
import { Dispatcher } from '../../features/tasks/dispatcher.ts';
import { TaskDrafts } from '../../features/tasks/drafts.ts';
import { TaskJobs } from '../../features/tasks/jobs.ts';
import { Lives } from '../../features/tasks/lives.ts';
import { Logins } from '../../features/tasks/logins.ts';
import { NewTasks } from '../../features/tasks/new-tasks.ts';
import { Presence } from '../../features/tasks/presence.ts';
import { TaskProgress } from '../../features/tasks/progress.ts';
import { TaskPullRequests } from '../../features/tasks/pull-requests.ts';
import { TaskRefresher } from '../../features/tasks/refresher.ts';
import { TaskRemoval } from '../../features/tasks/removal.ts';
import { TaskReplies } from '../../features/tasks/replies.ts';
import { TaskReports } from '../../features/tasks/reports.ts';
import { SandboxCopies } from '../../features/tasks/sandbox-copies.ts';
import { SandboxPanes } from '../../features/tasks/sandbox-panes.ts';
import { SandboxedAgents } from '../../features/tasks/sandboxed-agent.ts';
import { TaskSetups } from '../../features/tasks/setups.ts';
import { TaskItems } from '../../features/tasks/task-items.ts';
import { TaskPanes } from '../../features/tasks/task-panes.ts';
import { TaskSleep } from '../../features/tasks/task-sleep.ts';
import { TaskTerminals } from '../../features/tasks/task-terminals.ts';
import { TaskWaits } from '../../features/tasks/waits.ts';
import { WorktreeMaker } from '../../features/tasks/worktree-maker.ts';
import { WorktreeReader } from '../../features/tasks/worktree-reader.ts';
import { WorktreeRunner } from '../../features/tasks/worktree-runner.ts';
import { WorktreeTasks } from '../../features/tasks/worktree-tasks.ts';
import type { Core } from './core.ts';
import type { GitServices } from './git.ts';

export function createTaskServices(core: Core, git: GitServices) {
  const { paths, store, feed, settings, login, panes, agents, prompts, inbox, history, launcher } = core;
  const { taskRecords: records, checkouts, specs, sandboxes } = core;
  const { repositories, setups, clones, trash, remover } = git;
  const logins = join(paths.state, 'logins');

  const taskPanes = new TaskPanes(panes, records, sandboxes);
  const sandboxPanes = new SandboxPanes(panes, sandboxes, records, specs, feed);
  const reader = new WorktreeReader(repositories, checkouts, records, store.table('readings'));
  const lives = new Lives(records, taskPanes, clones, reader);
  const maker = new WorktreeMaker(
    repositories,
    checkouts,
    setups,
    git.spares,
    trash,
    remover,
    records,
    paths.worktrees,
  );
  const copies = new SandboxCopies(setups, specs, paths.panes);
  const sandboxedAgents = new SandboxedAgents(settings, login, history, specs, records, logins);
  const runners = {
    worktree: new WorktreeRunner(launcher, maker, setups, specs, history, agents, records),
    clone: new CloneRunner(launcher, clones, specs, sandboxedAgents, copies),
  };
  const jobs = new TaskJobs(records, lives, runners, panes, taskPanes, setups, specs);
  const taskSetups = new TaskSetups(records, lives, jobs, copies, maker);
  const waits = new TaskWaits(records, lives, feed);
  const presence = new Presence(taskPanes, agents, prompts);
  const dispatcher = new Dispatcher(records, lives, taskPanes, runners, taskSetups, waits, specs, sandboxes, feed);
  const progress = new TaskProgress(records, lives, taskPanes, agents, prompts, specs, jobs, presence);
  const worktreeTasks = new WorktreeTasks(records, lives, maker, repositories, checkouts, agents);
  const drafts = new TaskDrafts(repositories, records, specs, settings, maker, trash, jobs, paths.tasks);
  const removal = new TaskRemoval(records, lives, dispatcher, taskPanes, remover, git.cloneRemoval, checkouts);

  return {
    records,
    lives,
    dispatcher,
    progress,
    sandboxPanes,
    worktreeTasks,
    panes: taskPanes,
    attachments: drafts.attachments,
    newTasks: new NewTasks(launcher, records, drafts, dispatcher, worktreeTasks, progress, repositories),
    replies: new TaskReplies(records, lives, dispatcher, launcher, git.authors, specs),
    terminals: new TaskTerminals(records, lives, panes, runners, launcher, specs, sandboxes),
    refresher: new TaskRefresher(records, lives, repositories, reader, feed),
    runners,
    jobs,
    waits,
    removal,
    setups: taskSetups,
    checks: new TaskChecks(records, lives, jobs, taskSetups, presence, specs, feed),
    devServers: new TaskDevServers(records, lives, jobs, checkouts, panes),
    items: new TaskItems(records, lives, taskPanes, agents, inbox),
    alternatives: new Alternatives(records, removal, waits),
    reports: new TaskReports(records, store.table('reports')),
    sleep: new TaskSleep(records, sandboxedAgents, launcher),
    costs: new TaskCosts(records, history, settings, feed, agents),
    pullRequests: new TaskPullRequests(records, lives, login, feed),
    logins: new Logins(launcher, settings, login, specs, sandboxes, logins),
  };
}

export type TaskServices = ReturnType<typeof createTaskServices>;
