import { assertWorkerName } from '../../features/groups/names.ts';
import { namedWorktree } from '../../features/tasks/new-tasks.ts';
import { whereabouts } from '../../features/workspaces/whereabouts.ts';
import { sendKeys, sendText } from '../../panes/input.ts';
import { readText, waitFor } from '../../panes/observe.ts';
import type { Pane } from '../../panes/pane.ts';
import { upload } from '../../panes/upload.ts';
import type { Launch, Started } from '../../protocol/contract/panes.ts';
import { Repeats } from '../repeats.ts';
import type { Services } from '../services/index.ts';
import type { Session } from '../session.ts';
import { api } from './api.ts';

export function assertMayStop({ groups: { records } }: Services, session: Session, pane: Pane): void {
  if (records.roleOf(pane) && !session.isPerson) records.assertMayStop(session.pane, pane);
}

async function start({ workspaces, hosts, tasks }: Services, launch: Launch, by: Pane | null): Promise<Started> {
  const workspace = launch.workspace ? workspaces.get(launch.workspace) : undefined;
  if (workspace?.plainHost) return (await hosts.startPlain(workspace.plainHost, workspace, launch, by)).info;
  const notice = await tasks.newTasks.branchNotice(launch);
  const pane = await tasks.newTasks.start({ ...launch, worktree: namedWorktree(launch), by });
  // An agent in a worktree of the user's makes that a task.
  await tasks.worktreeTasks.settled();
  return { ...pane.info, ...(notice && { notice }) };
}

export function paneRoutes(services: Services) {
  const { panes, paneItems, agents, git, tasks, groups, loads, sleep } = services;
  const launches = new Repeats<Started>(({ id }) => panes.all.some((pane) => pane.id === id));
  return {
    list: api.panes.list.handler(() => panes.all.map((pane) => pane.currentInfo())),
    get: api.panes.get.handler(({ input }) => panes.find(input.pane).currentInfo()),
    create: api.panes.create.handler(({ input: { key, ...launch }, context }) =>
      launches.once(key, () => start(services, launch, context.session.agentPane)),
    ),
    loads: api.panes.loads.handler(() => loads.now()),
    rename: api.panes.rename.handler(({ input }) => {
      const pane = panes.find(input.pane);
      if (groups.records.roleOf(pane) === 'worker') assertWorkerName(input.name);
      panes.rename(pane, input.name);
      return pane.info;
    }),
    stop: api.panes.stop.handler(async ({ input, context }) => {
      const pane = panes.find(input.pane);
      const { session } = context;
      const task = tasks.panes.taskOf(pane);
      if (task?.takenOverIn === pane.id) {
        session.assertPerson('end a take-over');
        return { notice: await tasks.terminals.close(task.id) };
      }
      assertMayStop(services, session, pane);
      await (pane.record.sandbox ? tasks.panes.stop(pane.id) : panes.stop([pane]));
      return { notice: null };
    }),
    sleep: api.panes.sleep.handler(async ({ input, context }) => {
      const agentPane = agents.find(input.pane);
      assertMayStop(services, context.session, agentPane.pane);
      await sleep.sleeper.sleep(agentPane);
      return agentPane.pane.info;
    }),
    read: api.panes.read.handler(async ({ input }) => ({
      text: await readText(panes.find(input.pane), input.history),
    })),
    send: api.panes.send.handler(({ input, context }) => sendText(panes.find(input.pane), context.session, input)),
    keys: api.panes.keys.handler(({ input, context }) => sendKeys(panes.find(input.pane), context.session, input)),
    wait: api.panes.wait.handler(({ input, context }) =>
      waitFor(panes.find(input.pane), input.until, context.session.signal),
    ),
    seen: api.panes.seen.handler(({ input }) => {
      paneItems.seen(input.pane);
      tasks.items.seenIn(panes.find(input.pane));
    }),
    takeControl: api.panes.takeControl.handler(({ input, context }) =>
      panes.find(input.pane).control.take(context.session, input.take, { idle: input.idle }),
    ),
    releaseControl: api.panes.releaseControl.handler(({ input, context }) =>
      panes.find(input.pane).control.release(context.session),
    ),
    upload: api.panes.upload.handler(({ input, context }) => upload(panes.find(input.pane), context.session, input)),
    daemons: api.panes.daemons.handler(({ input }) => panes.daemons(input.panes.map((pane) => panes.find(pane)))),
    whereabouts: api.panes.whereabouts.handler(({ input }) => whereabouts(panes.find(input.pane), git.summaries)),
  };
}
