import { basename } from 'node:path';
import type { Feed } from '../../protocol/feed.ts';
import type { InboxItem } from '../../protocol/inbox.ts';
import type { Inbox } from '../inbox/inbox.ts';
import { plainItem } from '../inbox/inbox.ts';
import type { TaskRecord, TaskRecords } from './record.ts';

function itemOf({ id, title, project, branch, error, statusSince, own }: TaskRecord): InboxItem {
  return plainItem({
    id: `${id}-${Date.parse(statusSince).toString(36)}`,
    task: { id, title },
    where: { workspace: basename(project), branch },
    kind: 'failed',
    text: error ?? 'It did not start.',
    since: statusSince,
    snoozedUntil: own.snoozedUntil ? new Date(own.snoozedUntil).toISOString() : null,
  });
}

/** Keeps each task that failed before it had a pane in the inbox, until the user has seen that. */
export function postFalseStarts(records: TaskRecords, inbox: Inbox, feed: Feed): void {
  const refresh = (id: string) => {
    const [task, source] = [records.get(id), `task ${id}`];
    const seen = () => {
      records.note(id, { own: { falseStart: undefined } });
      inbox.withdraw(source);
    };
    if (task?.own.falseStart) inbox.post(source, itemOf(task), seen);
    else if (inbox.has(source)) inbox.withdraw(source);
  };
  feed.subscribe(({ collection, id }) => collection === 'tasks' && refresh(id));
  for (const { id } of records.all) refresh(id);
}
