import { type CheckoutRef, projectIn } from '../../features/checkouts/repositories.ts';
import { openPullRequest } from '../../features/forge/opening.ts';
import { planOf } from '../../features/merging/plan.ts';
import { checkoutSource } from '../../features/merging/source.ts';
import { branchToPush } from '../../features/review/sharing.ts';
import { conflictPrompt } from '../../features/tasks/prompts.ts';
import { branchesOf, branchIn, requireBase } from '../../git/base.ts';
import { checkoutAt } from '../../git/checkout.ts';
import type { Pane } from '../../panes/pane.ts';
import { mapFewAtOnce } from '../../platform/concurrency.ts';
import { findProgram } from '../../platform/programs.ts';
import { sentences } from '../../protocol/text.ts';
import { Repeats } from '../repeats.ts';
import type { Services } from '../services/index.ts';
import { api } from './api.ts';
import { mergeOne } from './merging.ts';

export function checkoutRoutes(services: Services) {
  const { checkouts: records, tasks, merging } = services;
  const { repositories, suggestions, spares, remover, review } = services.git;
  const fanOuts = new Repeats<{ panes: Pane[]; failures: string[] }>(({ panes }) =>
    panes.some((pane) => services.panes.all.includes(pane)),
  );
  const inProject = async (place: CheckoutRef) => {
    const located = await repositories.locate(place);
    return located.checkout.git.in(projectIn(located, place.checkout).project);
  };
  return {
    list: api.checkouts.list.handler(({ input }) =>
      input.only === 'checkouts' ? repositories.glance(input) : repositories.refresh(input, () => !input.only),
    ),
    names: api.checkouts.names.handler(async ({ input }) =>
      (await repositories.locate(input)).all.map((worktree) => ({ path: worktree.path, branch: branchIn(worktree) })),
    ),
    changed: api.checkouts.changed.handler(({ input, context }) =>
      repositories.changed(input, input.revisions, context.session.supersede(`checkouts ${input.watcher}`)),
    ),
    unwatch: api.checkouts.unwatch.handler(({ input, context }) =>
      context.session.abandon(`checkouts ${input.watcher}`),
    ),
    branches: api.checkouts.branches.handler(async ({ input }) => branchesOf((await repositories.checkout(input)).git)),
    setup: api.checkouts.setup.handler(async ({ input }) => suggestions.setupOf(await inProject(input))),
    trust: api.checkouts.trust.handler(async ({ input }) => {
      const git = await inProject(input);
      await suggestions.trust(git, input.digest);
      void spares.fill(git.cwd, input.env);
    }),
    noteOffer: api.checkouts.noteOffer.handler(async ({ input }) =>
      suggestions.noteOffer((await inProject(input)).cwd, input.outcome),
    ),
    setBase: api.checkouts.setBase.handler(async ({ input }) => {
      const { checkout, worktree } = await repositories.locate(input);
      records.update(checkout.path, {
        base: { name: (await requireBase(checkout.git, input.base)).name, of: worktree.branch },
      });
      await repositories.refresh(input, (path) => path === checkout.path);
    }),
    fanOut: api.checkouts.fanOut.handler(async ({ input, context }) => {
      const { panes, failures } = await fanOuts.once(input.key, () =>
        tasks.newTasks.fanOut(input, context.session.agentPane),
      );
      return { panes: panes.map(({ info }) => info), failures };
    }),
    plan: api.checkouts.plan.handler(async ({ input }) =>
      planOf(await repositories.checkout(input), await checkoutSource(repositories, records, input), input.into),
    ),
    land: api.checkouts.land.handler(({ input, context }) =>
      mergeOne(services, { checkout: input.checkout }, input, context.session),
    ),
    cancelLanding: api.checkouts.cancelLanding.handler(async ({ input }) =>
      merging.queue.cancel(merging.requests.underWay(await review.keyOf(input))),
    ),
    handOver: api.checkouts.handOver.handler(async ({ input, context }) => {
      const reply = { text: conflictPrompt(input), pane: input.pane, env: input.env };
      const { pane } = await tasks.replies.sendToCheckout(await repositories.checkout(input), reply, context.session);
      return pane?.info ?? null;
    }),
    canOpenPullRequest: api.checkouts.canOpenPullRequest.handler(
      async ({ input }) => findProgram('gh', input.env ?? (await services.login.get())) !== null,
    ),
    openPullRequest: api.checkouts.openPullRequest.handler(async ({ input }) => {
      const located = await repositories.locate(input);
      const { checkout } = located;
      const task = tasks.records.withWorktree(checkout.path);
      if (task) return tasks.pullRequests.open(task.id, input);
      const [branch, base] = [await branchToPush(checkout), await repositories.baseOf(located)];
      const { url, notice } = await openPullRequest(checkout, { ...input, branch, base });
      return { url, notice };
    }),
    removal: api.checkouts.removal.handler(({ input }) => remover.inspect(input)),
    remove: api.checkouts.remove.handler(({ input, context }) => {
      const task = tasks.records.withWorktree(input.path);
      if (!task) return remover.remove(input);
      if (!task.attended) context.session.assertPerson('remove a task');
      // The user has been shown the panes that this stops.
      return tasks.removal.remove(task.id, { ...input, force: true });
    }),
  };
}

export function trashRoutes({ git: { trash, restoring }, tasks }: Services) {
  return {
    list: api.trash.list.handler(async ({ input: { checkout } }) => {
      const common = checkout && checkoutAt(checkout).common;
      return mapFewAtOnce(
        trash.entries.filter((entry) => !common || entry.common === common),
        (entry) => trash.describe(entry),
      );
    }),
    restore: api.trash.restore.handler(async ({ input }) => {
      const restored = await restoring.restore(input.id, input.env);
      await tasks.worktreeTasks.adoptOwn();
      return restored;
    }),
    empty: api.trash.empty.handler(async ({ input }) => ({ notice: sentences(...(await restoring.empty(input.ids))) })),
  };
}
