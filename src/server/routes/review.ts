import { tellAuthor } from '../../git/checkouts/authors.ts';
import type { Place } from '../../git/checkouts/repositories.ts';
import { commentsPrompt } from '../../git/review/review.ts';
import { commit, draftPrompt, push } from '../../git/review/sharing.ts';
import { stage, unstage } from '../../git/review/staging.ts';
import { discard } from '../../git/trash/discard.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { Services } from '../services.ts';
import { api } from './api.ts';

export function reviewRoutes(services: Services) {
  const { review, repositories, trash } = services.git;
  const against = (scope: 'staged' | 'unstaged', place: Place) => review.comparison({ ...place, scope });
  /** Changes to one checkout take turns, so that a call that is sent twice finds the first one's result. */
  const inTurn = async <T>(place: Place, change: () => Promise<T>) => {
    const { path } = await repositories.checkout(place);
    return repositories.turns.take(path, change).finally(() => repositories.touched(path));
  };
  return {
    changes: api.review.changes.handler(({ input }) => review.changes(input)),
    diff: api.review.diff.handler(({ input }) => review.diff(input)),
    markViewed: api.review.markViewed.handler(({ input }) => review.markViewed(input)),
    markLooked: api.review.markLooked.handler(({ input }) => review.markLooked(input)),

    stage: api.review.stage.handler(({ input }) =>
      inTurn(input, async () => stage(await against('unstaged', input), input)),
    ),
    unstage: api.review.unstage.handler(({ input }) =>
      inTurn(input, async () => unstage(await against('staged', input), input)),
    ),
    discard: api.review.discard.handler(({ input }) =>
      inTurn(input, async () =>
        trash.describe(
          await discard(trash, await against('unstaged', input), { ...input, staged: input.scope === 'uncommitted' }),
        ),
      ),
    ),
    commit: api.review.commit.handler(({ input }) =>
      inTurn(input, async () => commit(await against('unstaged', input), input.message, input.all)),
    ),
    draftMessage: api.review.draftMessage.handler(async ({ input }) => {
      const { reply, agent } = await services.oneShots.ask(
        await draftPrompt(await against('staged', input), input.all),
        input,
      );
      return { agent, message: reply.trim().replace(/^```.*\n([\s\S]*?)\n```$/, '$1') };
    }),
    push: api.review.push.handler(async ({ input }) => push(await repositories.checkout(input))),

    comments: api.review.comments.handler(async ({ input }) => review.comments(await review.keyOf(input))),
    comment: api.review.comment.handler(async ({ input: { comment, ...place } }) =>
      review.comments(await review.keyOf(place), (all) => [
        ...new Map([...all, comment].map((one) => [one.id, one])).values(),
      ]),
    ),
    deleteComment: api.review.deleteComment.handler(async ({ input }) =>
      review.comments(await review.keyOf(input), (all) => all.filter(({ id }) => id !== input.id)),
    ),
    sendComments: api.review.sendComments.handler(async ({ input, context }) => {
      const key = await review.keyOf(input);
      return repositories.turns.take(`comments ${key}`, async () => {
        const sent = review.comments(key);
        if (sent.length === 0) throw new PaddockError('stale', 'There are no comments to send.');
        const request = { text: commentsPrompt(sent), pane: input.pane, caller: context.session };
        const pane = input.task ? null : await tellAuthor(services, await repositories.locate(input), request);
        if (input.task) await services.tasks.tasks.sendBack(input.task, request.text, input.env);
        review.comments(key, (all) =>
          all.filter(({ id, text }) => !sent.some((one) => one.id === id && one.text === text)),
        );
        return pane?.info ?? null;
      });
    }),
  };
}
