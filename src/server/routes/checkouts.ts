import { tellAuthor } from '../../features/checkouts/authors.ts';
import { type CheckoutRef, projectIn } from '../../features/checkouts/repositories.ts';
import { conflictPrompt } from '../../features/merging/merger.ts';
import { planOf, refusal } from '../../features/merging/plan.ts';
import { checkoutSource } from '../../features/merging/source.ts';
import { openPullRequest } from '../../features/review/sharing.ts';
import { branchesOf, branchIn, requireBase, withoutRemote } from '../../git/base.ts';
import { branchOf, checkoutAt } from '../../git/checkout.ts';
import { mapFewAtOnce } from '../../platform/concurrency.ts';
import { findProgram } from '../../platform/programs.ts';
import { reviewKey } from '../../protocol/checkout.ts';
import type { Services } from '../services.ts';
import { api } from './api.ts';

export function checkoutRoutes(services: Services) {
  const { repositories, setups, records, worktreeMaker, merger, landings, remover, review } = services.git;
  const projectOf = async (place: CheckoutRef) => projectIn(await repositories.locate(place), place.checkout).project;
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
      const { panes, failures } = await worktreeMaker.fanOut(input);
      return { panes: panes.map(({ info }) => info), failures };
    }),
    plan: api.checkouts.plan.handler(async ({ input }) =>
      planOf(await repositories.checkout(input), await checkoutSource(services.git, input), input.into),
    ),
    land: api.checkouts.land.handler(async ({ input, context }) => {
      const checkout = await repositories.checkout(input);
      const name = (await branchOf(checkout)) ?? checkout.path;
      const landing = { key: reviewKey(checkout), name, subject: { checkout: checkout.path } };
      return landings.run(landing, context.session.signal, async (cancelled) => {
        const source = await checkoutSource(services.git, input);
        return merger.land(source, { ...input, commit: await merger.expect(source, input.commit) }, cancelled);
      });
    }),
    cancelLanding: api.checkouts.cancelLanding.handler(async ({ input }) => landings.cancel(await review.keyOf(input))),
    handOver: api.checkouts.handOver.handler(async ({ input, context }) => {
      const request = { text: conflictPrompt(input), pane: input.pane, caller: context.session };
      return (await tellAuthor(services, await repositories.locate(input), request)).pane.info;
    }),
    canOpenPullRequest: api.checkouts.canOpenPullRequest.handler(
      async ({ input }) => findProgram('gh', input.env ?? (await services.login.get())) !== null,
    ),
    openPullRequest: api.checkouts.openPullRequest.handler(async ({ input }) => {
      const located = await repositories.locate(input);
      const base = await repositories.baseOf(located);
      // With no base, gh would choose the default branch.
      if (base?.kind === 'commit')
        throw refusal(`Its base, ${base.name}, is a tag or a commit. Choose a branch with \`paddock worktree base\`.`);
      return openPullRequest(located.checkout, {
        ...input,
        base: base && (base.kind === 'remote' ? withoutRemote(base.name) : base.name),
      });
    }),
    removal: api.checkouts.removal.handler(({ input }) => remover.inspect(input)),
    remove: api.checkouts.remove.handler(({ input }) => remover.remove(input)),
  };
}

export function trashRoutes({ git: { trash }, restoring }: Services) {
  return {
    list: api.trash.list.handler(async ({ input: { checkout } }) => {
      const common = checkout && checkoutAt(checkout).common;
      return mapFewAtOnce(
        trash.entries.filter((entry) => !common || entry.common === common),
        (entry) => trash.describe(entry),
      );
    }),
    restore: api.trash.restore.handler(({ input }) => restoring.restore(input.id, input.env)),
    empty: api.trash.empty.handler(async ({ input, context }) => {
      context.session.assertPerson('empty the trash');
      return { notice: (await restoring.empty(input.ids)).join(' ') || null };
    }),
  };
}
