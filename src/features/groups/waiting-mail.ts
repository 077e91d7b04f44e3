import type { Feed } from '../../protocol/feed.ts';
import type { InboxItem } from '../../protocol/inbox.ts';
import type { Envelope } from '../../protocol/mail.ts';
import { awaitsUser } from '../../protocol/mail.ts';
import type { Inbox } from '../inbox/inbox.ts';
import { plainItem } from '../inbox/inbox.ts';
import type { Mailbox } from './mailbox.ts';
import { asUser } from './mailbox.ts';

function itemOf({ id, from, workspace, sentAt }: Envelope, feed: Feed): InboxItem {
  const name = feed.state.workspaces[workspace]?.name;
  return plainItem({
    // The number of a message that was cleared may be used again.
    id: `mail${id}-${Date.parse(sentAt).toString(36)}`,
    mail: { id, from: from.name, workspace },
    where: name === undefined ? null : { workspace: name, branch: null },
    kind: 'mail',
    text: `Message ${id} waits for you.`,
    since: sentAt,
  });
}

/** Keeps each message to the user in the inbox, until it is acknowledged. */
export function postWaitingMail(mailbox: Mailbox, inbox: Inbox, feed: Feed): void {
  feed.subscribe(({ collection, id, value }) => {
    if (collection !== 'mail') return;
    const source = `mail${id}`;
    if (value && awaitsUser(value))
      inbox.post(source, itemOf(value, feed), () => mailbox.acknowledge(asUser(value.workspace), [value.id]));
    else if (inbox.has(source)) inbox.withdraw(source);
  });
}
