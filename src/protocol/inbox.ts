import { ownerName } from './assistant.ts';
import type { LastKnown } from './host.ts';
import type { Pane } from './pane.ts';
import { printable, shortened } from './text.ts';

export type RequestKind = 'permission' | 'question' | 'auth';
/** `unsent` is a prompt that cannot go by itself, `interrupted` a turn that a reboot cut short, and `notice` a program's own notification. */
export const INBOX_KINDS = [
  'permission',
  'question',
  'auth',
  'unsent',
  'mail',
  'interrupted',
  'failed',
  'stalled',
  'notice',
  'done',
] as const;
export type InboxKind = (typeof INBOX_KINDS)[number];

/** What a task's item is about, and what follows the task's name in a sentence about that. */
const TASK_HEADLINES = {
  ready: 'is ready for review',
  unchanged: 'changed nothing',
  merged: 'was merged',
  start: 'failed to start',
  failed: 'failed',
  setup: 'could not be set up',
  hosts: 'was refused a host',
  check: 'fails its check',
  conflict: 'has a conflict',
  'not-merged': 'was not merged',
  'pull-request': 'has feedback on its pull request',
};
export type TaskTopic = keyof typeof TASK_HEADLINES;

export type Answer =
  | { type: 'allow' }
  | { type: 'allow-conversation' }
  | { type: 'deny'; reason?: string | undefined }
  /** `index` is into the request's `options`. */
  | { type: 'option'; index: number }
  | { type: 'text'; text: string };

/** An open request, waiting mail, or an outcome that the user has not seen. */
export interface InboxItem {
  /** Names this very request or outcome. It is never used again. */
  id: string;
  /** Null for mail, and for a task that has none. */
  pane: string | null;
  /** For news of a task as a whole. What 0.1.0 stored of another host has only failures to start, with no `topic`. */
  task?: { id: string; title: string; topic?: TaskTopic };
  /** It raises no alert, and is not counted. It stays listed until its task is merged or removed. */
  seen?: true;
  /** Its body is not here, since a device that only observes may not read that. */
  mail?: { id: number; from: string; workspace: string };
  /** Where a request would run, or an outcome came about: the workspace's name, and the branch there. Untrusted text. */
  where: { workspace: string; branch: string | null } | null;
  kind: InboxKind;
  /**
   * The exact command, question, plan or last message. For a request of which the agent says nothing, the end of its
   * screen. Untrusted text.
   */
  text: string;
  /** Set on a permission to carry out a plan. `text` is then Markdown, `allow` approves, and `deny` keeps planning. */
  plan?: true;
  since: string;
  /** The tool that asks for permission. */
  tool: string | null;
  options: string[];
  /** What the agent says of each option, if it does of any. Untrusted text. */
  descriptions?: string[];
  /** The answers that can be delivered safely now. With none, offer to open the pane. */
  answers: Answer['type'][];
  /** The tickets of its pane's prompts that wait for the user. */
  prompts?: string[];
  /** When the quota that ran out resets, where known. */
  resetsAt: string | null;
  /** A muted or snoozed item raises no alert, and is listed only on request. */
  muted: boolean;
  snoozedUntil: string | null;
}

/** A prompt that waits for its agent to be free. */
export interface QueuedPrompt {
  id: string;
  pane: string;
  text: string;
  queuedAt: string;
  /** It is not submitted before this time, as when it waits for a quota to reset. */
  notBefore: string | null;
  /** Why it has not been submitted. */
  waiting: string;
  /** True once it may have been typed, but the agent never confirmed that. It is not typed again. */
  uncertain: boolean;
}

export interface AnswerRecord {
  at: string;
  request: string;
  pane: string;
  paneName: string;
  /** Untrusted text. Older records have none. */
  paneLabel?: string;
  text: string;
  answer: Answer;
  by: string;
  result: 'confirmed' | 'not confirmed';
}

export const isRequest = ({ kind }: InboxItem): boolean =>
  kind === 'permission' || kind === 'question' || kind === 'auth';
export const paneOf = <Known>({ pane }: InboxItem, panes: Readonly<Record<string, Known>>): Known | undefined =>
  pane === null ? undefined : panes[pane];
const topicOf = ({ task }: InboxItem) => task && (task.topic ?? 'start');

/** The id of the task whose failure it is, if a retry is the way on. */
export function failedTaskOf(item: InboxItem, pane: Pane | undefined): string | undefined {
  const { kind, task } = item;
  const topic = topicOf(item);
  if (topic) return topic === 'start' || topic === 'failed' || topic === 'setup' ? task?.id : undefined;
  const isAgent = pane && (!pane.sandbox || pane.sandbox.role === 'agent');
  return kind === 'failed' && isAgent && pane.exitCode !== null ? pane.task?.id : undefined;
}

/** The id of the task, if the way on is to send its agent what has failed. */
export function fixableTaskOf({ task }: InboxItem): string | undefined {
  return task?.topic === 'check' || task?.topic === 'conflict' || task?.topic === 'pull-request' ? task.id : undefined;
}

/** The id of the task, if the way on is to review it. */
export const readyTaskOf = ({ task }: InboxItem): string | undefined => (task?.topic === 'ready' ? task.id : undefined);

/** That of its pane or its sender, or the title of its task. Untrusted text. */
export const nameOf = (item: InboxItem, panes: Readonly<Record<string, { label: string }>>): string =>
  item.task?.title ?? item.mail?.from ?? paneOf(item, panes)?.label ?? 'An agent';
export const isListed = (item: InboxItem): boolean => !item.muted && item.snoozedUntil === null;
export const needsAttention = (item: InboxItem): boolean => isListed(item) && !item.seen;

/** Whether it is something that has happened, and that the user can mark as seen. */
export const isOutcome = ({ kind, seen }: InboxItem): boolean =>
  !seen && (kind === 'done' || kind === 'failed' || kind === 'interrupted' || kind === 'notice');

/** Its kind, as a person is told it. */
export const kindLabel = ({ kind, plan, task }: InboxItem): string =>
  plan ? 'plan' : task?.topic === 'ready' ? 'ready' : kind;

const HEADLINES: Record<InboxKind, string> = {
  permission: 'needs permission',
  question: 'has a question',
  auth: 'needs a sign-in',
  unsent: 'needs a look',
  mail: 'has written to you',
  interrupted: 'was interrupted',
  failed: 'failed',
  stalled: 'has stalled',
  notice: 'has news',
  done: 'is done',
};

/** What follows its name in a sentence about it. */
export function headlineOf(item: InboxItem): string {
  const [{ kind, plan, resetsAt }, topic] = [item, topicOf(item)];
  if (topic && Object.hasOwn(TASK_HEADLINES, topic)) return TASK_HEADLINES[topic];
  if (plan) return 'has a plan';
  return kind === 'failed' && resetsAt ? 'is out of quota' : HEADLINES[kind];
}

/** As in `shop · fix-login`. Untrusted text. */
export const whereOf = ({ where }: InboxItem): string | null =>
  where && [where.workspace, where.branch].filter(Boolean).join(' · ');

/** A notification shows one short line of its title, and what the item needs must be on it. */
const ALERT_NAME_LENGTH = 40;

/** As in `Fix the login needs permission · shop · fix-login on lab`. `host` is null for the one that raises it. */
export function alertTitle(item: InboxItem, state: LastKnown, host: string | null): string {
  const { panes } = state;
  const pane = paneOf(item, panes);
  // The system keeps notifications, and a label may tell what a private conversation is about.
  const name = shortened(pane?.private ? pane.name : nameOf(item, panes), ALERT_NAME_LENGTH);
  // An assistant's item has no `where`, nor has one that 0.1.0 stored of another host.
  const where = whereOf(item) ?? (pane && ownerName(state, pane));
  return printable(
    `${name} ${headlineOf(item)}${where ? ` · ${shortened(where, 2 * ALERT_NAME_LENGTH)}` : ''}${host ? ` on ${host}` : ''}`,
  );
}

type Inbox = Readonly<Record<string, InboxItem>>;

/** The items that call for an alert: those that have come to need the user. `again` is for one that was snoozed or muted. */
export function newsBetween(before: Inbox, after: Inbox): { item: InboxItem; again: boolean }[] {
  if (before === after) return [];
  return inboxOrder(Object.values(after).filter(needsAttention)).flatMap((item) => {
    const earlier = before[item.id];
    return earlier && needsAttention(earlier) ? [] : { item, again: earlier !== undefined };
  });
}

/** Its options by number, each with what the agent says of it. Untrusted text. */
export const numberedOptions = ({ options, descriptions }: InboxItem): string[] =>
  options.map((option, index) => `${index + 1}. ${[option, descriptions?.[index]].filter(Boolean).join(': ')}`);

const RANK: Record<InboxKind, number> = {
  permission: 0,
  question: 0,
  auth: 0,
  unsent: 1,
  mail: 1,
  interrupted: 2,
  failed: 2,
  stalled: 3,
  notice: 4,
  done: 4,
};

/** Requests, then unsent prompts and mail, interruptions and failures, stalls and results. Within each, the longest waiting comes first. What has been seen comes last. */
export const inboxOrder = <Item extends InboxItem>(items: Item[]): Item[] =>
  items.toSorted(
    (a, b) =>
      Number(a.seen === true) - Number(b.seen === true) ||
      RANK[a.kind] - RANK[b.kind] ||
      a.since.localeCompare(b.since),
  );

/** The id of a request, or the ticket of a prompt, starts with its pane's. */
export const paneIdIn = (id: string): string => id.replace(/-[^-]*$/, '');
