import { setTimeout as sleep } from 'node:timers/promises';
import { conflictPrompt } from '../../features/merging/merger.ts';
import { hasWorktree, infoOf, type TaskRecord } from '../../features/tasks/record.ts';
import type { Reply } from '../../features/tasks/replies.ts';
import { DEFAULTS } from '../../features/tasks/sandbox-specs.ts';
import { inMainCheckout, projectRoot } from '../../platform/project.ts';
import { messageOf } from '../../protocol/errors.ts';
import { SANDBOXES } from '../../sandboxes/kinds.ts';
import type { Services } from '../services/index.ts';
import type { Session } from '../session.ts';
import { api } from './api.ts';
import { mergeTask } from './merging.ts';
import { assertMayStop } from './panes.ts';

/** How long a list waits for git to say which tasks are merged. What git says later reaches clients as changes. */
const LIST_WAIT_MS = 2000;

const projectAt = (path: string) => inMainCheckout(projectRoot(path)) ?? projectRoot(path);

export function taskRoutes(services: Services) {
  const { records, newTasks, worktreeTasks, replies, terminals, refresher, merges, removal, sandboxPanes } =
    services.tasks;
  const { specs, git } = services;
  const current = async (reference: string) => {
    await worktreeTasks.settled();
    const { id } = records.find(reference);
    await refresher.refresh([records.find(id)]);
    return records.find(id);
  };
  const expectNewCommits = ({ id, project }: TaskRecord) => git.review.forgetShown({ checkout: project, task: id });
  const reply = async (task: TaskRecord, request: Reply, session: Session) => {
    await replies.send(task, request, session);
    await expectNewCommits(task);
    return infoOf(records.find(task.id));
  };
  return {
    defaults: api.tasks.defaults.handler(({ input: { path } }) => ({
      defaults: DEFAULTS,
      key: path ? specs.keyOf(projectAt(path)) : null,
    })),
    list: api.tasks.list.handler(async ({ input: { path, withoutWorktree } }) => {
      const project = path && (records.at(projectRoot(path))?.project ?? projectAt(path));
      const chosen = () =>
        records.all.filter((task) => (!project || task.project === project) && !(withoutWorktree && hasWorktree(task)));
      await worktreeTasks.settled();
      await Promise.race([refresher.refresh(chosen()), sleep(LIST_WAIT_MS)]);
      return chosen().map(infoOf);
    }),
    get: api.tasks.get.handler(async ({ input }) => infoOf(await current(input.task))),
    commits: api.tasks.commits.handler(({ input }) => git.taskChanges.commits(input.task)),
    create: api.tasks.create.handler(async ({ input, context }) =>
      infoOf(await newTasks.queue(input, context.session.agentPane)),
    ),
    sendBack: api.tasks.sendBack.handler(async ({ input: { task, text, env }, context }) =>
      reply(await current(task), { text, env }, context.session),
    ),
    cancel: api.tasks.cancel.handler(async ({ input, context: { session } }) => {
      const { id, pane } = records.find(input.task);
      const running = services.panes.get(pane);
      if (running) assertMayStop(services, session, running);
      return infoOf(await replies.cancel(id));
    }),
    plan: api.tasks.plan.handler(({ input }) => merges.plan(records.find(input.task), input.into)),
    merge: api.tasks.merge.handler(({ input, context }) =>
      mergeTask(services, records.find(input.task), input, context.session),
    ),
    handOver: api.tasks.handOver.handler(({ input: { task: reference, into, files }, context }) => {
      const task = records.find(reference);
      // A clone has the project's branches as a remote's.
      const text = conflictPrompt({ into: task.checkout === 'clone' ? `origin/${into}` : into, files });
      return reply(task, { text }, context.session);
    }),
    remove: api.tasks.remove.handler(({ input: { task, force } }) => removal.remove(records.find(task).id, { force })),
    open: api.tasks.open.handler(async ({ input: { task, mode, size, scheme, env } }) => {
      const { id } = records.find(task);
      specs.remember(id, env, { unlessKnown: true });
      return (await terminals.open(id, mode, { size, scheme })).info;
    }),
    close: api.tasks.close.handler(async ({ input }) => {
      const { id } = records.find(input.task);
      const notice = await terminals.close(id);
      await expectNewCommits(records.find(id));
      return { notice, task: infoOf(records.find(id)) };
    }),
    allow: api.tasks.allow.handler(({ input }) => sandboxPanes.allow(records.find(input.task), input.host)),
  };
}

export function sandboxRoutes({ tasks: { logins }, specs, sandboxes, login }: Services) {
  return {
    status: api.sandboxes.status.handler(async ({ input: { path, env } }) => {
      const hostEnv = env ?? (await login.get());
      const statusOf = ({ kind, isolated }: (typeof SANDBOXES)['host']) =>
        sandboxes.status(specs.kind(kind, path && projectAt(path), hostEnv)).then(
          (enforced) => ({ kind, isolated, enforced, problem: null }),
          (error) => ({ kind, isolated, enforced: null, problem: messageOf(error) }),
        );
      return Promise.all(Object.values(SANDBOXES).map(statusOf));
    }),
    login: api.sandboxes.login.handler(async ({ input: { agent, args = [], sandbox, path, env } }) => {
      const project = projectAt(path);
      const kind = sandbox ?? specs.settings(project).sandbox;
      return (await logins.start({ agent, args, project, kind, env: env ?? (await login.get()) })).info;
    }),
    logout: api.sandboxes.logout.handler(({ input }) => logins.forget(input.agent)),
  };
}
