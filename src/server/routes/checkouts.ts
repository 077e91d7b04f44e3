import { branchesOf, branchIn, localBranchOf, requireBase } from '../../git/base.ts';
import { checkoutAt } from '../../git/checkout.ts';
import { tellAuthor } from '../../git/checkouts/authors.ts';
import { projectIn } from '../../git/checkouts/isolation.ts';
import { conflictPrompt } from '../../git/checkouts/landing.ts';
import type { Place } from '../../git/checkouts/repositories.ts';
import { openPullRequest } from '../../git/review/sharing.ts';
import { findProgram } from '../../platform/programs.ts';
import { mapFewAtOnce } from '../../platform/turns.ts';
import type { Services } from '../services.ts';
import { api } from './api.ts';

export function checkoutRoutes(services: Services) {
  const { repositories, setups, records, isolation, lander, remover } = services.git;
  const projectOf = async (place: Place) => projectIn(await repositories.locate(place), place.checkout).project;
  return {
    list: api.checkouts.list.handler(({ input }) => repositories.refresh(input)),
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
    setup: api.checkouts.setup.handler(async ({ input }) => setups.of(await projectOf(input))),
    trust: api.checkouts.trust.handler(async ({ input, context }) => {
      context.session.assertPerson("trust a project's settings");
      setups.trust(await projectOf(input), input.digest);
    }),
    setBase: api.checkouts.setBase.handler(async ({ input }) => {
      const { checkout, worktree } = await repositories.locate(input);
      records.update(checkout.path, {
        base: { name: (await requireBase(checkout.git, input.base)).name, of: worktree.branch },
      });
      await repositories.refresh(input, (path) => path === checkout.path);
    }),
    fanOut: api.checkouts.fanOut.handler(async ({ input }) => {
      const { panes, failures } = await isolation.fanOut(input);
      return { panes: panes.map(({ info }) => info), failures };
    }),
    land: api.checkouts.land.handler(({ input, context }) => lander.land(input, context.session.signal)),
    handOver: api.checkouts.handOver.handler(async ({ input, context }) => {
      const request = { text: conflictPrompt(input), pane: input.pane, caller: context.session };
      return (await tellAuthor(services, await repositories.locate(input), request)).info;
    }),
    canOpenPullRequest: api.checkouts.canOpenPullRequest.handler(
      async ({ input }) => findProgram('gh', input.env ?? (await services.login.get())) !== null,
    ),
    openPullRequest: api.checkouts.openPullRequest.handler(async ({ input }) => {
      const located = await repositories.locate(input);
      const base = await repositories.baseOf(located);
      return openPullRequest(located.checkout, {
        ...input,
        base: base && (await localBranchOf(located.checkout.git, base.name)),
      });
    }),
    removal: api.checkouts.removal.handler(({ input }) => remover.inspect(input)),
    remove: api.checkouts.remove.handler(({ input }) => remover.remove(input)),
  };
}

export function trashRoutes({ git: { trash, remover, repositories } }: Services) {
  return {
    list: api.trash.list.handler(async ({ input: { checkout } }) => {
      const common = checkout && checkoutAt(checkout).common;
      // A removal that a crash cut short is being finished.
      if (common) await repositories.turns.take(common, async () => {});
      return mapFewAtOnce(
        trash.entries.filter((entry) => !common || entry.common === common),
        (entry) => trash.describe(entry),
      );
    }),
    restore: api.trash.restore.handler(({ input }) => remover.restore(input.id, input.env)),
    empty: api.trash.empty.handler(async ({ input, context }) => {
      context.session.assertPerson('empty the trash');
      for (const { id, common } of input.ids.map((id) => trash.get(id)))
        await repositories.turns.take(common, () => trash.delete(trash.get(id)));
    }),
  };
}
