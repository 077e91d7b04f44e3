import type { Services } from '../services.ts';
import { api } from './api.ts';

export const inboxRoutes = ({ inbox, answers }: Services) => ({
  list: api.inbox.list.handler(() => inbox.list()),
  answer: api.inbox.answer.handler(({ input, context }) => answers.answer(context.session, input.id, input.answer)),
  snooze: api.inbox.snooze.handler(({ input }) => inbox.snooze(input.id, input.seconds)),
  mute: api.inbox.mute.handler(({ input }) => inbox.mute(input.pane, input.muted)),
  log: api.inbox.log.handler(() => answers.log()),
});

export const promptRoutes = ({ prompts, feed }: Services) => ({
  submit: api.prompts.submit.handler(({ input, context }) =>
    prompts.submit(context.session, input, context.session.signal),
  ),
  wait: api.prompts.wait.handler(({ input, context }) => prompts.wait(input.ticket, context.session.signal)),
  list: api.prompts.list.handler(() => Object.values(feed.state.prompts)),
  cancel: api.prompts.cancel.handler(({ input }) => prompts.cancel(input.ticket)),
});
