// What a task has to tell the user, as one inbox item.

import { basename } from 'node:path';
import { digestOf } from '../../git/changes.ts';
import type { InboxItem, TaskTopic } from '../../protocol/inbox.ts';
import { describeWork } from '../../protocol/task.ts';
import { listed } from '../../protocol/text.ts';
import { plainItem } from '../inbox/inbox.ts';
import { paragraphs } from './prompts.ts';
import type { TaskRecord } from './record.ts';
import { hasWork, isOnItsOwn } from './record.ts';

const UNCHECKED = 'It was not checked, since paddock.toml as it is now has not been trusted. Run `paddock trust`.';

const isUnseen = ({ own }: TaskRecord) => own.news?.seen === false;

/** Null while it has nothing to tell. Work that waits for the user stays listed once it has been seen. */
export function topicOf(task: TaskRecord): TaskTopic | null {
  const { status, setup, check, conflict, own } = task;
  const waits = own.gaveUp || (status === 'review' && hasWork(task));
  if (task.merging || !(waits || isUnseen(task))) return null;
  if (status === 'done') return 'merged';
  if (status === 'failed' && !own.gaveUp)
    return setup.state === 'failed' ? 'setup' : own.failedToStart ? 'start' : 'failed';
  if (conflict) return 'conflict';
  if (check.state === 'failed') return 'check';
  if (own.mergeError) return 'not-merged';
  if (own.feedback) return 'pull-request';
  return status !== 'review' ? null : hasWork(task) ? 'ready' : 'unchanged';
}

/** A task that is on its own may take many turns for one result. */
export function speaksForAgent(task: TaskRecord): boolean {
  if (!isOnItsOwn(task)) return isUnseen(task) && topicOf(task) !== null;
  return task.status === 'running' || task.status === 'queued' || task.merging || topicOf(task) !== null;
}

const refusedHosts = ({ id, setup }: TaskRecord) =>
  setup.refused.length > 0 &&
  `Its set-up was refused ${listed(setup.refused)}. \`paddock task allow ${id} HOST\` allows one.`;

function textOf(task: TaskRecord, topic: TaskTopic): string | null {
  const { error, message, conflict, check, own } = task;
  switch (topic) {
    case 'ready':
      return [describeWork(task), own.projectCheck === 'untrusted' && check.state === 'none' && UNCHECKED, message]
        .filter(Boolean)
        .join('\n');
    case 'unchanged':
      return message;
    case 'merged':
      return task.merged && `It passed its check, and is on ${task.merged.into}.`;
    case 'conflict':
      return paragraphs(error, conflict && `It conflicts with ${conflict.into} in ${listed(conflict.files, 20)}.`);
    case 'check':
      return paragraphs(error, own.checked?.into && `It fails once merged with ${own.checked.into}.`, check.summary);
    case 'not-merged':
      return own.mergeError;
    case 'pull-request':
      return own.feedback;
    default:
      return paragraphs(error, topic === 'setup' && refusedHosts(task));
  }
}

const GOOD_NEWS: TaskTopic[] = ['ready', 'unchanged', 'merged'];

function itemAbout(task: TaskRecord, topic: TaskTopic, fields: Pick<InboxItem, 'text' | 'since'> & Partial<InboxItem>) {
  const { id, title, project, branch } = task;
  return plainItem({
    id: `${id}-${Date.parse(fields.since).toString(36)}`,
    task: { id, title, topic },
    where: { workspace: basename(project), branch },
    kind: GOOD_NEWS.includes(topic) ? 'done' : 'failed',
    ...fields,
  });
}

export function newsOf(task: TaskRecord): InboxItem | null {
  const { pane, statusSince, own } = task;
  const topic = topicOf(task);
  if (!topic) return null;
  return itemAbout(task, topic, {
    pane,
    text: textOf(task, topic) ?? '',
    since: own.news?.at ?? statusSince,
    snoozedUntil: own.snoozedUntil ? new Date(own.snoozedUntil).toISOString() : null,
    ...(!isUnseen(task) && { seen: true }),
  });
}

/** A set-up may pass without all that it asked for, and its task then goes on. */
export function refusalsOf(task: TaskRecord): InboxItem | null {
  const text = task.setup.state === 'passed' && task.status !== 'done' && refusedHosts(task);
  return text
    ? itemAbout(task, 'hosts', {
        id: `${task.id}-hosts${digestOf(text).replace(/\W|_/g, '').slice(0, 6)}`,
        text,
        since: task.createdAt,
      })
    : null;
}
