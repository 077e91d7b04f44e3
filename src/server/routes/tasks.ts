import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { conflictPrompt } from '../../git/checkouts/landing.ts';
import { inMainCheckout, projectRoot } from '../../platform/project.ts';
import { messageOf } from '../../protocol/errors.ts';
import { SANDBOXES } from '../../sandboxes/kinds.ts';
import { startLogin } from '../../tasks/agent-box.ts';
import { infoOf } from '../../tasks/record.ts';
import { DEFAULTS } from '../../tasks/surroundings.ts';
import type { Services } from '../services.ts';
import { api } from './api.ts';

const projectAt = (path: string) => inMainCheckout(projectRoot(path)) ?? projectRoot(path);

export function taskRoutes(services: Services) {
  const { tasks, records, terminals, surroundings } = services.tasks;
  return {
    defaults: api.tasks.defaults.handler(({ input: { path } }) => ({
      defaults: DEFAULTS,
      key: path ? surroundings.keyOf(projectAt(path)) : null,
    })),
    list: api.tasks.list.handler(({ input: { path } }) => {
      const project = path && projectAt(path);
      return records.all.filter((task) => !project || task.project === project).map(infoOf);
    }),
    get: api.tasks.get.handler(({ input }) => infoOf(records.find(input.task))),
    commits: api.tasks.commits.handler(({ input }) => tasks.commits(input.task)),
    create: api.tasks.create.handler(async ({ input }) => infoOf(await tasks.create(input))),
    sendBack: api.tasks.sendBack.handler(async ({ input }) =>
      infoOf(await tasks.sendBack(input.task, input.text, input.env)),
    ),
    cancel: api.tasks.cancel.handler(async ({ input }) => infoOf(await tasks.cancel(input.task))),
    merge: api.tasks.merge.handler(({ input, context }) => tasks.merge(input.task, input, context.session.signal)),
    handOver: api.tasks.handOver.handler(async ({ input: { task, into, files } }) =>
      infoOf(await tasks.sendBack(task, conflictPrompt({ into: `origin/${into}`, files }))),
    ),
    remove: api.tasks.remove.handler(({ input, context }) => {
      context.session.assertPerson("delete a task's files");
      return tasks.remove(input.task, input.force);
    }),
    open: api.tasks.open.handler(async ({ input: { task, mode, size, scheme, env }, context }) => {
      if (mode === 'take-over') context.session.assertPerson('take a task over');
      const { id } = records.find(task);
      surroundings.remember(id, env, { unlessKnown: true });
      return (await terminals.open(id, mode, { size, scheme })).info;
    }),
    close: api.tasks.close.handler(async ({ input, context }) => {
      context.session.assertPerson('end a take-over');
      const { id } = records.find(input.task);
      const notice = await terminals.close(id);
      return { notice, task: infoOf(records.find(id)) };
    }),
    allow: api.tasks.allow.handler(({ input, context }) => {
      context.session.assertPerson('allow a host');
      return tasks.allow(input.task, input.host);
    }),
  };
}

export function sandboxRoutes({ tasks, login, agents }: Services) {
  const { surroundings, boxes, logins } = tasks;
  return {
    status: api.sandboxes.status.handler(async ({ input: { path, env } }) => {
      const hostEnv = env ?? (await login.get());
      const statusOf = ({ kind, isolated }: (typeof SANDBOXES)['host']) =>
        boxes.status(surroundings.kind(kind, path ? projectAt(path) : '', hostEnv)).then(
          (enforced) => ({ kind, isolated, enforced, problem: null }),
          (error) => ({ kind, isolated, enforced: null, problem: messageOf(error) }),
        );
      return Promise.all(Object.values(SANDBOXES).map(statusOf));
    }),
    login: api.sandboxes.login.handler(async ({ input: { agent, args = [], sandbox, path, env }, context }) => {
      context.session.assertPerson('sign in');
      const project = projectAt(path);
      const kind = sandbox ?? surroundings.settings(project).sandbox;
      return (await startLogin(tasks, { agent, args, project, kind, env: env ?? (await login.get()) })).info;
    }),
    logout: api.sandboxes.logout.handler(({ input, context }) => {
      context.session.assertPerson('sign out');
      return rm(join(logins, agents.profile(input.agent).id), { recursive: true, force: true });
    }),
  };
}
