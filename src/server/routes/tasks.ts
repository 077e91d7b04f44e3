import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { conflictPrompt } from '../../features/merging/merger.ts';
import { infoOf, type TaskRecord } from '../../features/tasks/record.ts';
import { DEFAULTS } from '../../features/tasks/sandbox-specs.ts';
import { startLogin } from '../../features/tasks/sandboxed-agent.ts';
import { inMainCheckout, projectRoot } from '../../platform/project.ts';
import { reviewKey } from '../../protocol/checkout.ts';
import { messageOf } from '../../protocol/errors.ts';
import { SANDBOXES } from '../../sandboxes/kinds.ts';
import type { Services } from '../services.ts';
import { api } from './api.ts';

/** How long a list waits for git to say which tasks are merged. What git says later reaches clients as changes. */
const LIST_WAIT_MS = 2000;

const projectAt = (path: string) => inMainCheckout(projectRoot(path)) ?? projectRoot(path);

export function taskRoutes(services: Services) {
  const { tasks, records, terminals, specs, merges, merged, removal } = services.tasks;
  const { landings, review } = services.git;
  const current = async (reference: string) => {
    const task = records.find(reference);
    await merged.refresh([task]);
    return records.find(task.id);
  };
  const expectNewCommits = ({ id, project }: TaskRecord) => review.forgetShown({ checkout: project, task: id });
  return {
    defaults: api.tasks.defaults.handler(({ input: { path } }) => ({
      defaults: DEFAULTS,
      key: path ? specs.keyOf(projectAt(path)) : null,
    })),
    list: api.tasks.list.handler(async ({ input: { path } }) => {
      const project = path && projectAt(path);
      const chosen = () => records.all.filter((task) => !project || task.project === project);
      await Promise.race([merged.refresh(chosen()), sleep(LIST_WAIT_MS)]);
      return chosen().map(infoOf);
    }),
    get: api.tasks.get.handler(async ({ input }) => infoOf(await current(input.task))),
    commits: api.tasks.commits.handler(({ input }) => tasks.commits(input.task)),
    create: api.tasks.create.handler(async ({ input }) => infoOf(await tasks.create(input))),
    sendBack: api.tasks.sendBack.handler(async ({ input }) => {
      const task = await tasks.sendBack((await current(input.task)).id, input.text, input.env);
      await expectNewCommits(task);
      return infoOf(task);
    }),
    cancel: api.tasks.cancel.handler(async ({ input }) => infoOf(await tasks.cancel(input.task))),
    plan: api.tasks.plan.handler(({ input }) => merges.plan(records.find(input.task), input.into)),
    merge: api.tasks.merge.handler(({ input, context }) => {
      const { id, title, project, status } = records.find(input.task);
      const landing = { key: reviewKey({ task: id }), name: title, subject: { checkout: project, task: id } };
      return landings.run(landing, context.session.signal, async (cancelled) =>
        merges.merge(status === 'done' ? await current(id) : records.find(id), input, cancelled),
      );
    }),
    handOver: api.tasks.handOver.handler(async ({ input: { task, into, files } }) =>
      infoOf(await tasks.sendBack(task, conflictPrompt({ into: `origin/${into}`, files }))),
    ),
    remove: api.tasks.remove.handler(({ input, context }) => {
      context.session.assertPerson('remove a task');
      return removal.remove(records.find(input.task).id, input.force);
    }),
    open: api.tasks.open.handler(async ({ input: { task, mode, size, scheme, env }, context }) => {
      if (mode === 'take-over') context.session.assertPerson('take a task over');
      const { id } = records.find(task);
      specs.remember(id, env, { unlessKnown: true });
      return (await terminals.open(id, mode, { size, scheme })).info;
    }),
    close: api.tasks.close.handler(async ({ input, context }) => {
      context.session.assertPerson('end a take-over');
      const { id } = records.find(input.task);
      const notice = await terminals.close(id);
      await expectNewCommits(records.find(id));
      return { notice, task: infoOf(records.find(id)) };
    }),
    allow: api.tasks.allow.handler(({ input, context }) => {
      context.session.assertPerson('allow a host');
      return tasks.allow(input.task, input.host);
    }),
  };
}

export function sandboxRoutes({ tasks, login, agents }: Services) {
  const { specs, sandboxes, logins } = tasks;
  return {
    status: api.sandboxes.status.handler(async ({ input: { path, env } }) => {
      const hostEnv = env ?? (await login.get());
      const statusOf = ({ kind, isolated }: (typeof SANDBOXES)['host']) =>
        sandboxes.status(specs.kind(kind, path ? projectAt(path) : '', hostEnv)).then(
          (enforced) => ({ kind, isolated, enforced, problem: null }),
          (error) => ({ kind, isolated, enforced: null, problem: messageOf(error) }),
        );
      return Promise.all(Object.values(SANDBOXES).map(statusOf));
    }),
    login: api.sandboxes.login.handler(async ({ input: { agent, args = [], sandbox, path, env }, context }) => {
      context.session.assertPerson('sign in');
      const project = projectAt(path);
      const kind = sandbox ?? specs.settings(project).sandbox;
      return (await startLogin(tasks, { agent, args, project, kind, env: env ?? (await login.get()) })).info;
    }),
    logout: api.sandboxes.logout.handler(({ input, context }) => {
      context.session.assertPerson('sign out');
      return rm(join(logins, agents.profile(input.agent).id), { recursive: true, force: true });
    }),
  };
}
