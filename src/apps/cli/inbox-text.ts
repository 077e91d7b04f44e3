import {
  type Answer,
  failedTaskOf,
  fixableTaskOf,
  headlineOf,
  type InboxItem,
  kindLabel,
  numberedOptions,
} from '../../protocol/inbox.ts';
import type { Pane } from '../../protocol/pane.ts';
import type { Task } from '../../protocol/task.ts';
import { age, printable, spelledOut } from '../../protocol/text.ts';
import type { OfHost } from './elsewhere.ts';
import { describePane, describeWhere, shortName } from './names.ts';
import { localTime } from './output.ts';

/** A result is cut to this many lines. A request never is, since the user decides on all of it. */
const RESULT_LINES = 6;
const FAILURE_LINES = 30;

const WORDS: Record<Answer['type'], string> = {
  allow: 'allow',
  'allow-conversation': 'allow --for-conversation',
  deny: 'deny',
  option: 'NUMBER',
  text: 'TEXT',
};

/** An agent may be done while its task conflicts, fails its check, or has been merged. */
function stepAfterTurn({ id, status, actions, conflict, check }: Task): string {
  if (status === 'done') return `paddock task rm ${id}  (it is merged)`;
  const trouble = conflict ? `it conflicts with ${conflict.into}` : check.state === 'failed' && 'it fails its check';
  return trouble && actions.includes('fix')
    ? `paddock task fix ${id}  (${trouble})`
    : `paddock review diff --task ${id}`;
}

function nextStep(item: OfHost<InboxItem>, pane: Pane | undefined, tasks: Task[]): string[] {
  const { id, kind, answers, resetsAt, mail, host, stale } = item;
  const [name, task, failed] = [
    pane?.name ?? item.pane,
    item.task?.id ?? pane?.task?.id ?? pane?.sandbox?.task,
    failedTaskOf(item, pane),
  ];
  const paddock = host ? `paddock --host ${host}` : 'paddock';
  if (stale) return [`${host} is offline, so this may have changed.`];
  if (failed) return [`${paddock} task retry ${failed}`];
  if (fixableTaskOf(item)) return [`${paddock} task fix ${task}`];
  if (item.task?.topic === 'not-merged') return [`${paddock} task merge ${task}`];
  if (item.task && item.task.topic !== 'ready') return [];
  if (mail) return [`${paddock} mail read ${mail.id}`, `${paddock} mail ack ${mail.id}`];
  const words = item.plan ? { ...WORDS, allow: 'approve', deny: 'keep-planning' } : WORDS;
  if (answers.length > 0) return [`paddock answer ${id} ${answers.map((type) => words[type]).join(' | ')}`];
  if (resetsAt)
    return [
      `The quota resets ${localTime(resetsAt)}. To carry on then: ${paddock} prompt ${name} continue --after-reset`,
    ];
  if (kind === 'interrupted') return [`${paddock} prompt ${name} continue`];
  if (kind === 'unsent' && pane?.restorable) return [];
  if (kind !== 'done') return [`${paddock} attach ${name} --control`];
  const known = !host && tasks.find(({ id }) => id === task);
  if (known) return [stepAfterTurn(known)];
  return task ? [`${paddock} review diff --task ${task}`] : [];
}

/** What comes first for a pane that went down, and last for its prompts that wait. */
function steps(item: OfHost<InboxItem>, pane: Pane | undefined, tasks: Task[]): string[] {
  const paddock = item.host ? `paddock --host ${item.host}` : 'paddock';
  if (item.stale) return nextStep(item, pane, tasks);
  return [
    ...(pane?.restorable ? [`${paddock} restore`] : []),
    ...nextStep(item, pane, tasks),
    ...(item.prompts ?? []).map((ticket) => `${paddock} queue --send ${ticket}  (or --print, or --cancel)`),
  ];
}

function quoted({ kind, text }: InboxItem): string[] {
  const lines = text ? spelledOut(text).split('\n') : [];
  if (kind === 'done' && lines.length > RESULT_LINES) lines.splice(RESULT_LINES, lines.length, '…');
  // A failure's cause is at the end of its output.
  if (kind === 'failed' && lines.length > FAILURE_LINES) lines.splice(1, lines.length - FAILURE_LINES, '…');
  return lines.map((line) => `  │ ${line}`);
}

/** `tasks` are those of this host. */
export function describeItem(item: OfHost<InboxItem>, panes: OfHost<Pane>[], tasks: Task[]): string {
  const pane = panes.find(({ id, host }) => id === item.pane && host === item.host);
  const { agent, crashed, sandbox } = pane ?? {};
  const name = shortName(item.task?.title ?? pane?.label ?? item.mail?.from ?? pane?.name ?? 'An agent');
  const about = [agent ?? crashed, !item.task && sandbox?.task && `task ${sandbox.task}`].filter(Boolean).join(', ');
  const marks = [
    !item.plan && item.tool,
    item.seen && 'seen',
    item.stale && 'stale',
    item.muted && 'muted',
    item.snoozedUntil && 'snoozed',
  ].filter(Boolean);
  const heading = [
    item.id,
    about ? `${name} (${about})` : name,
    item.task ? headlineOf(item) : kindLabel(item),
    ...marks,
    age(item.since),
  ];
  return [
    printable([...heading, describeWhere(item.where)].join('  ')).trimEnd(),
    ...quoted(item),
    ...numberedOptions(item).map((option) => `  ${printable(option.replace(/\s+/g, ' '))}`),
    ...steps(item, pane, tasks).map((line) => `  → ${printable(line)}`),
  ].join('\n');
}

export const describeAnswer = (answer: Answer) =>
  [
    answer.type,
    'index' in answer && answer.index + 1,
    'text' in answer && answer.text,
    'reason' in answer && answer.reason,
  ]
    .filter(Boolean)
    .join(' ');

/** For an answer that named a pane, and so may have met a request that the user has not read. */
export function describeAnswered(pane: Pane, item: InboxItem, answer: Answer): string {
  const given = answer.type === 'option' ? item.options[answer.index] : describeAnswer(answer);
  return [printable(`Answered ${describePane(pane, item.where)}: ${given}`), ...quoted(item)].join('\n');
}
