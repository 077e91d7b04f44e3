import { grantsFrom } from '../../features/groups/grants.ts';
import { projectRoot } from '../../platform/project.ts';
import type { Services } from '../services/index.ts';
import { api } from './api.ts';

export const groupRoutes = ({ groups: { groups, mains, records, granter, budgets }, tasks, workspaces }: Services) => ({
  list: api.groups.list.handler(() => records.all),
  find: api.groups.find.handler(({ input }) => groups.find(input.path)),
  choices: api.groups.choices.handler(({ input }) => mains.choices(input.path, input.config)),
  grants: api.groups.grants.handler(({ input }) => granter.offer(projectRoot(input.path), input.config)),
  trust: api.groups.trust.handler(({ input }) => granter.trust(projectRoot(input.path), input.digest)),
  enforcement: api.groups.enforcement.handler(({ input }) =>
    budgets.probe(grantsFrom({ cpus: 1 }), { id: 'probe', path: '/' }, input.env),
  ),
  start: api.groups.start.handler(({ input }) => groups.start(input)),
  startWorker: api.groups.startWorker.handler(async ({ input, context }) => {
    const cwd = workspaces.get(input.workspace).path;
    return (await tasks.newTasks.start({ ...input, cwd, worker: input, by: context.session.agentPane })).info;
  }),
  promote: api.groups.promote.handler(({ input }) => groups.promote(input.pane)),
  inspect: api.groups.inspect.handler(({ input }) => budgets.inspect(records.byId(input.group))),
  pause: api.groups.pause.handler(({ input, context }) =>
    budgets.pause(records.byId(input.group), input.paused, context.session.pane),
  ),
  stop: api.groups.stop.handler(({ input }) => budgets.stop(records.byId(input.group))),
});
