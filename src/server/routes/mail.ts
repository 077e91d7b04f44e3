import { asUser, type Correspondent } from '../../features/groups/mailbox.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { Services } from '../services/index.ts';
import type { Session } from '../session.ts';
import { api } from './api.ts';

export function mailRoutes({ groups: { mailbox, records }, workspaces }: Services) {
  const caller = (session: Session, path?: string): Correspondent => {
    const { pane } = session;
    if (pane && (records.roleOf(pane) || !session.isPerson)) return mailbox.asMember(pane);
    if (session.peer.rights !== 'observe') session.assertPerson("use the user's mail");
    return asUser((path && workspaces.at(path)?.id) || null);
  };
  return {
    send: api.mail.send.handler(({ input, context }) => mailbox.send(caller(context.session, input.path), input)),
    list: api.mail.list.handler(({ input, context }) => mailbox.list(caller(context.session, input.path), input)),
    read: api.mail.read.handler(({ input, context }) => mailbox.read(caller(context.session), input.id)),
    wait: api.mail.wait.handler(({ input, context: { session } }) =>
      session.waiting(input.seconds, (signal) => mailbox.wait(caller(session, input.path), input, signal)),
    ),
    acknowledge: api.mail.acknowledge.handler(({ input, context }) =>
      mailbox.acknowledge(caller(context.session), input.ids),
    ),
    clear: api.mail.clear.handler(({ input }) => {
      const workspace = input.path && workspaces.at(input.path);
      if (!workspace) throw new PaddockError('not-found', 'No workspace is open here, so there is no mail.');
      return { deleted: mailbox.clear(asUser(workspace.id), input.all) };
    }),
  };
}
