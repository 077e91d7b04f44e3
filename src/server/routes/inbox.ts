import { asUser } from '../../features/groups/mailbox.ts';
import type { Services } from '../services.ts';
import { api } from './api.ts';

export const inboxRoutes = ({
  inbox,
  answers,
  agents,
  feed,
  groups: { mailbox },
  tasks: { falseStarts },
}: Services) => ({
  list: api.inbox.list.handler(() => inbox.list()),
  answer: api.inbox.answer.handler(({ input, context }) => answers.answer(context.session, input.id, input.answer)),
  snooze: api.inbox.snooze.handler(({ input }) =>
    (falseStarts.has(input.id) ? falseStarts : inbox).snooze(input.id, input.seconds),
  ),
  seen: api.inbox.seen.handler(({ input: { id }, context }) => {
    const { pane, mail } = feed.state.inbox[id] ?? {};
    if (pane) agents.seen(pane);
    else if (mail) {
      context.session.assertPerson("use the user's mail");
      mailbox.acknowledge(asUser(mail.workspace), [mail.id]);
    } else if (falseStarts.has(id)) falseStarts.seen(id);
  }),
  mute: api.inbox.mute.handler(({ input }) => inbox.mute(input.pane, input.muted)),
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
