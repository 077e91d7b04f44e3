import { setTimeout as sleep } from 'node:timers/promises';
import { withIssue } from '../../features/tasks/from-issue.ts';
import { branchAsSeenBy, conflictPrompt } from '../../features/tasks/prompts.ts';
import { hasWorktree, infoOf, reviewKeyOf, type TaskRecord } from '../../features/tasks/record.ts';
import type { Reply } from '../../features/tasks/replies.ts';
import { DEFAULTS } from '../../features/tasks/sandbox-specs.ts';
import { mapFewAtOnce } from '../../platform/concurrency.ts';
import type { Environment } from '../../platform/programs.ts';
import { messageOf } from '../../protocol/errors.ts';
import { SANDBOXES } from '../../sandboxes/kinds.ts';
import type { Services } from '../services/index.ts';
import type { Session } from '../session.ts';
import { api } from './api.ts';
import { mergeOne } from './merging.ts';
import { assertMayStop } from './panes.ts';
import { projectAt, tasksAt } from './projects.ts';

/** How long a list waits for git to say which tasks are merged. What git says later reaches clients as changes. */
const LIST_WAIT_MS = 2000;

export function taskRoutes(services: Services) {
  const { records, newTasks, worktreeTasks, replies, terminals, refresher, removal, sandboxPanes } = services.tasks;
  const { checks, setups, devServers, alternatives, reports } = services.tasks;
  const { specs, git, merging, agentReviews } = services;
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
  /** For what runs in a task with the environment of whoever asks, unless that of its own caller is known. */
  const idOf = ({ task, env }: { task: string; env?: Environment | undefined }) => {
    const { id } = records.find(task);
    specs.remember(id, env, { unlessKnown: true });
    return id;
  };
  return {
    defaults: api.tasks.defaults.handler(({ input: { path } }) => ({
      defaults: DEFAULTS,
      key: path ? specs.keyOf(projectAt(path)) : null,
    })),
    list: api.tasks.list.handler(async ({ input: { path, withoutWorktree } }) => {
      const chosen = () => tasksAt(services, path).filter((task) => !(withoutWorktree && hasWorktree(task)));
      await worktreeTasks.settled();
      await Promise.race([refresher.refresh(chosen()), sleep(LIST_WAIT_MS)]);
      return chosen().map(infoOf);
    }),
    get: api.tasks.get.handler(async ({ input }) => infoOf(await current(input.task))),
    commits: api.tasks.commits.handler(({ input }) => git.taskChanges.commits(input.task)),
    attach: api.tasks.attach.handler(async ({ input }) => ({
      path: await services.tasks.attachments.save(input),
    })),
    create: api.tasks.create.handler(async ({ input, context }) =>
      infoOf(await newTasks.queue(await withIssue(input, git.repositories), context.session.agentPane)),
    ),
    createAlternatives: api.tasks.createAlternatives.handler(async ({ input, context }) =>
      (await newTasks.queueAlternatives(await withIssue(input, git.repositories), context.session.agentPane)).map(
        infoOf,
      ),
    ),
    compare: api.tasks.compare.handler(async ({ input }) => {
      await refresher.refresh(alternatives.of(input.task));
      return mapFewAtOnce(alternatives.of(input.task), async (task) => {
        const { files } = await git.review.changes({ checkout: task.project, task: task.id, scope: 'base' });
        return { ...infoOf(task), model: task.own.model ?? null, changes: files };
      });
    }),
    pick: api.tasks.pick.handler(async ({ input }) => {
      const task = records.find(input.task);
      const removed = await alternatives.pick(task);
      return { task: infoOf(records.find(task.id)), removed };
    }),
    check: api.tasks.check.handler(async ({ input, context }) =>
      infoOf(await checks.run(idOf(input), context.session.signal)),
    ),
    setUp: api.tasks.setUp.handler(async ({ input, context }) => {
      const id = idOf(input);
      const hadFailed = records.find(id).setup.state === 'failed';
      const task = await setups.runAgain(id);
      // That was all that kept it from starting.
      const goesOn = hadFailed && task.setup.state === 'passed' && task.status === 'failed' && !task.pane;
      return goesOn ? reply(task, { text: undefined }, context.session) : infoOf(task);
    }),
    run: api.tasks.run.handler(async ({ input }) =>
      infoOf(await (input.stop ? devServers.stop(idOf(input)) : devServers.start(idOf(input)))),
    ),
    reviewBy: api.tasks.reviewBy.handler(({ input }) => {
      const { id, project, prompt, title } = records.find(input.task);
      return agentReviews.run({ checkout: project, task: id }, prompt || title, input);
    }),
    fix: api.tasks.fix.handler(async ({ input, context }) => {
      const task = await current(input.task);
      await replies.fix(task, input.env, context.session);
      await expectNewCommits(task);
      return infoOf(records.find(task.id));
    }),
    report: api.tasks.report.handler(async ({ input }) => {
      await Promise.race([refresher.refresh(records.all), sleep(LIST_WAIT_MS)]);
      return reports.since(input.since);
    }),
    sendBack: api.tasks.sendBack.handler(async ({ input: { task, text, env }, context }) =>
      reply(await current(task), { text, env }, context.session),
    ),
    cancel: api.tasks.cancel.handler(async ({ input, context: { session } }) => {
      const task = records.find(input.task);
      const { id, pane } = task;
      if (task.merging)
        return merging.queue.cancel(merging.requests.underWay(reviewKeyOf(task))).then(() => infoOf(records.find(id)));
      const running = services.panes.get(pane);
      if (running) assertMayStop(services, session, running);
      return infoOf(await replies.cancel(id));
    }),
    plan: api.tasks.plan.handler(({ input }) => merging.requests.plan(records.find(input.task), input.into)),
    merge: api.tasks.merge.handler(({ input, context }) => {
      const { id, project } = records.find(input.task);
      return mergeOne(services, { checkout: project, task: id }, input, context.session);
    }),
    handOver: api.tasks.handOver.handler(({ input: { task: reference, into, files }, context }) => {
      const task = records.find(reference);
      const text = conflictPrompt({ into: branchAsSeenBy(task, into), files });
      return reply(task, { text }, context.session);
    }),
    openPullRequest: api.tasks.openPullRequest.handler(({ input }) =>
      services.tasks.pullRequests.open(records.find(input.task).id, input),
    ),
    remove: api.tasks.remove.handler(({ input: { task, force } }) => removal.remove(records.find(task).id, { force })),
    open: api.tasks.open.handler(async ({ input }) => {
      const { mode, size, scheme } = input;
      return (await terminals.open(idOf(input), mode, { size, scheme })).info;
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
