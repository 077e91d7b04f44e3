import type { Services } from '../services/index.ts';
import { api } from './api.ts';

export const inboxRoutes = ({ inbox, answers, paneItems }: Services) => ({
  list: api.inbox.list.handler(() => inbox.list()),
  answer: api.inbox.answer.handler(({ input, context }) => answers.answer(context.session, input.id, input.answer)),
  snooze: api.inbox.snooze.handler(({ input }) => inbox.snooze(input.id, input.seconds)),
  seen: api.inbox.seen.handler(({ input }) => inbox.seen(input.id)),
  mute: api.inbox.mute.handler(({ input }) => paneItems.mute(input.pane, input.muted)),
  log: api.inbox.log.handler(() => answers.log.list()),
});

export const promptRoutes = ({ prompts, feed }: Services) => ({
  submit: api.prompts.submit.handler(({ input, context }) =>
    prompts.submit(context.session, input, context.session.signal),
  ),
  wait: api.prompts.wait.handler(({ input, context }) => prompts.wait(input.ticket, context.session.signal)),
  list: api.prompts.list.handler(() => Object.values(feed.state.prompts)),
  text: api.prompts.text.handler(({ input }) => prompts.textOf(input.ticket)),
  sendAnyway: api.prompts.sendAnyway.handler(({ input, context }) => prompts.sendAnyway(context.session, input.ticket)),
  cancel: api.prompts.cancel.handler(({ input }) => prompts.cancel(input.ticket)),
});
