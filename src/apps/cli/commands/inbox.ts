import type { Command } from 'commander';
import { PaddockError } from '../../../protocol/errors.ts';
import {
  type Answer,
  failedTaskOf,
  type InboxItem,
  inboxOrder,
  kindLabel,
  needsAttention,
  numberedOptions,
} from '../../../protocol/inbox.ts';
import type { Pane } from '../../../protocol/pane.ts';
import { age, printable, spelledOut } from '../../../protocol/text.ts';
import { JSON_OPTION, PANE_HELP, parseDuration } from '../arguments.ts';
import { connect } from '../connect.ts';
import { elsewhere, type OfHost } from '../elsewhere.ts';
import { actOnEach, findAll, findPanes } from '../operands.ts';
import { excerpt, localTime, show, table } from '../output.ts';
import { explainUncertainty } from '../sending.ts';

/** A result is cut to this many lines. A request never is, since the user decides on all of it. */
const RESULT_LINES = 6;

const WORDS: Record<Answer['type'], string> = {
  allow: 'allow',
  'allow-conversation': 'allow --for-conversation',
  deny: 'deny',
  option: 'NUMBER',
  text: 'TEXT',
};

const KEEP_PLANNING = /^keep[- ]planning$/i;

function nextStep(item: OfHost<InboxItem>, pane: Pane | undefined): string[] {
  const { id, kind, answers, resetsAt, mail, host, stale } = item;
  const [name, task, failed] = [pane?.name ?? item.pane, pane?.sandbox?.task, failedTaskOf(item, pane)];
  const paddock = host ? `paddock --host ${host}` : 'paddock';
  if (stale) return [`${host} is offline, so this may have changed.`];
  if (failed) return [`${paddock} task retry ${failed}`];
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
  return task ? [`${paddock} review diff --task ${task}`] : [];
}

/** What comes first for a pane that went down, and last for its prompts that wait. */
function steps(item: OfHost<InboxItem>, pane: Pane | undefined): string[] {
  const paddock = item.host ? `paddock --host ${item.host}` : 'paddock';
  if (item.stale) return nextStep(item, pane);
  return [
    ...(pane?.restorable ? [`${paddock} restore`] : []),
    ...nextStep(item, pane),
    ...(item.prompts ?? []).map((ticket) => `${paddock} queue --send ${ticket}  (or --print, or --cancel)`),
  ];
}

function describeItem(item: OfHost<InboxItem>, panes: OfHost<Pane>[]): string {
  const pane = panes.find(({ id, host }) => id === item.pane && host === item.host);
  const { name = item.task?.title ?? item.mail?.from ?? item.pane ?? '', agent, crashed, sandbox } = pane ?? {};
  const about = [agent ?? crashed, sandbox?.task && `task ${sandbox.task}`].filter(Boolean).join(', ');
  const marks = [
    !item.plan && item.tool,
    item.stale && 'stale',
    item.muted && 'muted',
    item.snoozedUntil && 'snoozed',
  ].filter(Boolean);
  const lines = item.text ? spelledOut(item.text).split('\n') : [];
  const body = item.kind === 'done' && lines.length > RESULT_LINES ? [...lines.slice(0, RESULT_LINES), '…'] : lines;
  return [
    printable([item.id, about ? `${name} (${about})` : name, kindLabel(item), ...marks, age(item.since)].join('  ')),
    ...body.map((line) => `  │ ${line}`),
    ...numberedOptions(item).map((option) => `  ${printable(option.replace(/\s+/g, ' '))}`),
    ...steps(item, pane).map((line) => `  → ${printable(line)}`),
  ].join('\n');
}

function readAnswer(
  words: string,
  item: InboxItem | undefined,
  flags: { reason?: string; forConversation?: boolean },
): Answer {
  const word = words.trim().toLowerCase();
  const options = item?.options.map((option) => option.toLowerCase()) ?? [];
  const index = options.includes(word) ? options.indexOf(word) : /^\d+$/.test(word) ? Number(word) - 1 : -1;
  if (options[index] !== undefined) return { type: 'option', index };
  if (item?.plan && word === 'approve') return { type: 'allow' };
  if (item?.plan && KEEP_PLANNING.test(word)) return { type: 'deny', reason: flags.reason };
  if (word === 'allow') return { type: flags.forConversation ? 'allow-conversation' : 'allow' };
  if (word === 'deny') return { type: 'deny', reason: flags.reason };
  if (item?.plan)
    throw new PaddockError(
      'invalid',
      'A plan takes approve or keep-planning. To say what to change, use: keep-planning --reason TEXT',
    );
  if (item?.kind === 'permission')
    throw new PaddockError('invalid', 'A permission takes allow or deny. To say why, use: deny --reason TEXT');
  return { type: 'text', text: words };
}

const describeAnswer = (answer: Answer) =>
  [
    answer.type,
    'index' in answer && answer.index + 1,
    'text' in answer && answer.text,
    'reason' in answer && answer.reason,
  ]
    .filter(Boolean)
    .join(' ');

/** An item of another host has that host's name and a slash before its id. */
async function hostOf(reference: string) {
  const [, host, id = reference] = /^([^/]+)\/(.+)$/.exec(reference) ?? [];
  const own = await connect();
  return { id, api: (host ? await (await import('../reaching.ts')).connectToHost(own, host) : own).api };
}

export function inboxCommands(program: Command): void {
  program
    .command('inbox')
    .summary('list who needs you')
    .description(
      'Lists open requests on every host, longest waiting first, and then unsent prompts, mail, interruptions, failures, stalls and unseen results.',
    )
    .option('--all', 'list muted and snoozed items too')
    .option(...JSON_OPTION)
    .action(async (options) => {
      const { api } = await connect();
      const [own, ownPanes, others] = await Promise.all([api.inbox.list({}), api.panes.list({}), elsewhere(api)]);
      const items = inboxOrder([...own, ...others.inbox.map((item) => ({ ...item, id: `${item.host}/${item.id}` }))]);
      const panes = [...ownPanes, ...others.panes];
      const listed = options.all ? items : items.filter(needsAttention);
      show(listed, options, () => listed.map((item) => describeItem(item, panes)).join('\n\n') || 'Nobody needs you.');
    });

  program
    .command('answer')
    .summary('answer a request')
    .description('Answers a request, if it is still the one showing, and returns once the agent has confirmed that.')
    .argument('<id>', 'the request, from `paddock inbox`')
    .argument(
      '<answer>',
      "allow, deny, an option's number or label, or a line of text; for a plan, approve or keep-planning",
    )
    .option('--reason <text>', 'with deny or keep-planning: tell the agent why')
    .option('--for-conversation', 'with allow: also allow the same for the rest of this conversation')
    .action(async (reference: string, words: string, options, command: Command) => {
      if (options.reason !== undefined && !/^deny$/i.test(words) && !KEEP_PLANNING.test(words))
        command.error('--reason goes with deny or keep-planning.');
      if (options.forConversation && !/^allow$/i.test(words)) command.error('--for-conversation goes with allow.');
      const { api, id } = await hostOf(reference);
      const item = (await api.inbox.list({})).find((open) => open.id === id);
      await api.inbox.answer({ id, answer: readAnswer(words, item, options) }).catch(explainUncertainty);
    });

  program
    .command('answers')
    .description('list who answered what, newest first')
    .option(...JSON_OPTION)
    .action(async (options) => {
      const log = await (await connect()).api.inbox.log({});
      const rows = log.map(({ at, paneName, answer, by, result, text }) => [
        localTime(at),
        paneName,
        excerpt(describeAnswer(answer), 30),
        by,
        result,
        excerpt(text, 60),
      ]);
      show(log, options, () =>
        log.length > 0
          ? table([['TIME', 'PANE', 'ANSWER', 'BY', 'RESULT', 'REQUEST'], ...rows])
          : 'Nothing has been answered yet.',
      );
    });

  program
    .command('snooze')
    .description('hide an inbox item for a while')
    .argument('<id...>', 'the item, from `paddock inbox`')
    .option('--for <time>', 'such as 30m or 2h; 0s brings it back (default: 15m)', parseDuration)
    .action(async (references: string[], options) => {
      const items = await findAll(references, async (reference) => {
        const { api, id } = await hostOf(reference);
        const item = (await api.inbox.list({})).find((open) => open.id === id);
        if (!item) throw new PaddockError('stale', `${id} is no longer in the inbox.`);
        return { id: reference, name: reference, api, item };
      });
      await actOnEach(items, options, {
        act: ({ api, item }) => api.inbox.snooze({ id: item.id, seconds: options.for ?? 900 }),
      });
    });

  program
    .command('mute')
    .description('keep a pane out of the inbox and its alerts')
    .argument('<pane...>', PANE_HELP)
    .option('--off', 'unmute it')
    .action(async (references: string[], options) => {
      const { api } = await connect();
      await actOnEach(await findPanes(api, references), options, {
        act: ({ id }) => api.inbox.mute({ pane: id, muted: !options.off }),
      });
    });
}
