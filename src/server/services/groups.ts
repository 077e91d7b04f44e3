import { Granter } from '../../features/groups/grants.ts';
import { Groups } from '../../features/groups/groups.ts';
import { openMailStore } from '../../features/groups/mail-store.ts';
import { Mailbox } from '../../features/groups/mailbox.ts';
import { MainAgents } from '../../features/groups/main-agents.ts';
import { Moves } from '../../features/groups/moves.ts';
import { TaskTools } from '../../features/groups/task-tools.ts';
import { AgentTools } from '../../features/groups/tools.ts';
import { postWaitingMail } from '../../features/groups/waiting-mail.ts';
import { WorkerTools } from '../../features/groups/worker-tools.ts';
import type { RestorePlans } from '../../features/restore/plans.ts';
import type { Core } from './core.ts';
import type { GitServices } from './git.ts';
import type { TaskServices } from './tasks.ts';

export function createGroupServices(core: Core, git: GitServices, tasks: TaskServices, plans: RestorePlans) {
  const { store, feed, settings, panes, workspaces, agents, prompts, inbox, history, launcher } = core;
  const { groupRecords: records, budgets } = core;
  const granter = new Granter(settings, store.table('trust'));
  const mains = new MainAgents(tasks.newTasks, history, agents, settings, store.value('last-main-agent'));
  const mailbox = new Mailbox(records, openMailStore(store), feed);
  const tools = new AgentTools(records, panes, agents, history, workspaces, git.summaries, tasks.records);
  postWaitingMail(mailbox, inbox, feed);
  return {
    records,
    budgets,
    granter,
    mains,
    mailbox,
    tools,
    taskTools: new TaskTools(tools, tasks.records, tasks.newTasks, tasks.checks),
    groups: new Groups(records, granter, budgets, mains, workspaces, panes),
    workerTools: new WorkerTools(tools, records, tasks.newTasks, panes, agents, prompts),
    moves: new Moves(launcher, tasks.worktreeTasks, plans, panes, agents, prompts, feed),
  };
}
