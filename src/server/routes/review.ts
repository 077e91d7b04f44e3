import type { CheckoutRef } from '../../features/checkouts/repositories.ts';
import { commit, draftPrompt, push } from '../../features/review/sharing.ts';
import { discard } from '../../features/trash/discard.ts';
import { stage, unstage } from '../../git/staging.ts';
import type { Services } from '../services/index.ts';
import { api } from './api.ts';

export function reviewRoutes(services: Services) {
  const { review, comments, repositories, trash } = services.git;
  const against = (scope: 'staged' | 'unstaged', place: CheckoutRef) => review.comparison({ ...place, scope });
  /** Changes to one checkout run one at a time, so that a call that is sent twice finds the first one's result. */
  const locked = async <T>(place: CheckoutRef, change: () => Promise<T>) => {
    const { path } = await repositories.checkout(place);
    return repositories.locks.hold(path, change).finally(() => repositories.touched(path));
  };
  return {
    changes: api.review.changes.handler(({ input }) => review.changes(input)),
    diff: api.review.diff.handler(({ input }) => review.diff(input)),
    markViewed: api.review.markViewed.handler(({ input }) => review.markViewed(input)),
    markLooked: api.review.markLooked.handler(({ input }) => review.markLooked(input)),

    stage: api.review.stage.handler(({ input }) =>
      locked(input, async () => stage(await against('unstaged', input), input)),
    ),
    unstage: api.review.unstage.handler(({ input }) =>
      locked(input, async () => unstage(await against('staged', input), input)),
    ),
    discard: api.review.discard.handler(({ input }) =>
      locked(input, async () => {
        const unstaged = await against('unstaged', input);
        const choice = { ...input, staged: input.scope === 'uncommitted' };
        return trash.describe(
          await repositories.locks.hold(unstaged.checkout.common, () => discard(trash, unstaged, choice)),
        );
      }),
    ),
    commit: api.review.commit.handler(({ input }) =>
      locked(input, async () => {
        const made = await commit(await against('unstaged', input), input.message, input.all);
        await review.forgetShown(input);
        return made;
      }),
    ),
    draftMessage: api.review.draftMessage.handler(async ({ input }) => {
      const { reply, agent } = await services.oneShots.ask(
        await draftPrompt(await against('staged', input), input.all),
        input,
      );
      return { agent, message: reply.trim().replace(/^```.*\n([\s\S]*?)\n```$/, '$1') };
    }),
    push: api.review.push.handler(async ({ input }) => push(await repositories.checkout(input))),

    comments: api.review.comments.handler(async ({ input }) => comments.list(await review.reviewed(input))),
    comment: api.review.comment.handler(async ({ input: { comment, ...subject } }) => {
      const reviewed = await review.reviewed(subject);
      await comments.save(reviewed, comment);
      return comments.list(reviewed);
    }),
    deleteComment: api.review.deleteComment.handler(async ({ input }) => {
      const reviewed = await review.reviewed(input);
      comments.delete(reviewed.key, input.id);
      return comments.list(reviewed);
    }),
    sendComments: api.review.sendComments.handler(async ({ input, context: { session } }) => {
      const { records, replies } = services.tasks;
      const { pane: named, env } = input;
      const { pane } = await comments.send(await review.reviewed(input), async (text) =>
        input.task
          ? replies.send(records.find(input.task), { text, env, pane: named }, session)
          : replies.sendToCheckout(await repositories.checkout(input), { text, env, pane: named }, session),
      );
      await review.forgetShown(input);
      return pane?.info ?? null;
    }),
  };
}
