import type { Feed } from '../../protocol/feed.ts';
import type { InboxItem } from '../../protocol/inbox.ts';
import { awaitsUser, type Envelope } from '../../protocol/mail.ts';
import type { Inbox } from '../inbox/inbox.ts';

const itemOf = ({ id, from, workspace, sentAt }: Envelope): InboxItem => ({
  // The number of a message that was cleared may be used again.
  id: `mail${id}-${Date.parse(sentAt).toString(36)}`,
  pane: null,
  where: null,
  mail: { id, from: from.name, workspace },
  kind: 'mail',
  text: `Message ${id} waits for you.`,
  since: sentAt,
  tool: null,
  options: [],
  answers: [],
  resetsAt: null,
  muted: false,
  snoozedUntil: null,
});

/** Keeps each message to the user in the inbox, until it is acknowledged. */
export function postWaitingMail(feed: Feed, inbox: Inbox): void {
  const posted = new Set<string>();
  const refresh = (id: string) => {
    const envelope = feed.state.mail[id];
    if (envelope && awaitsUser(envelope)) {
      posted.add(id);
      inbox.post(`mail${id}`, itemOf(envelope));
    } else if (posted.delete(id)) inbox.withdraw(`mail${id}`);
  };
  feed.subscribe(({ collection, id }) => collection === 'mail' && refresh(id));
  for (const id of Object.keys(feed.state.mail)) refresh(id);
}
