import type { Command } from 'commander';
import type { Connection } from '../../../client/connection.ts';
import type { Api } from '../../../protocol/contract/index.ts';
import { hasCode, messageOf, PaddockError } from '../../../protocol/errors.ts';
import { type Answer, type InboxItem, inboxOrder, isListed, isRequest } from '../../../protocol/inbox.ts';
import type { Pane } from '../../../protocol/pane.ts';
import { JSON_OPTION, PANE_HELP, parseDuration } from '../arguments.ts';
import { connect } from '../connect.ts';
import { elsewhere } from '../elsewhere.ts';
import { describeAnswer, describeAnswered, describeItem } from '../inbox-text.ts';
import { describePane, shortName, whereOf, workspaceNames } from '../names.ts';
import { actOnEach, findAll, findPanes } from '../operands.ts';
import { excerpt, localTime, print, show, table } from '../output.ts';
import { explainUncertainty } from '../sending.ts';

/** That of a pane, and a serial. The server says why such a request is no longer open. */
const REQUEST_ID = /^[0-9a-f]{10}-\w+$/;

const KEEP_PLANNING = /^keep[- ]planning$/i;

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

interface FoundItem {
  api: Api;
  id: string;
  /** Missing if it has left the inbox. */
  item: InboxItem | undefined;
  /** Set if the pane was named, and not the item. */
  pane?: Pane;
}

async function onlyItemOf(api: Api, pane: Pane, items: InboxItem[], noun: string): Promise<FoundItem> {
  const own = items.filter((item) => item.pane === pane.id);
  const [item] = own;
  if (item && own.length === 1) return { api, id: item.id, item, pane };
  const name = describePane(pane, whereOf(pane, await workspaceNames(api)));
  if (!item) throw new PaddockError('stale', `${name} has no ${noun}. Nothing was done.`);
  throw new PaddockError(
    'refused',
    `${name} has more than one ${noun}. Name one: ${own.map(({ id }) => id).join(', ')}.`,
  );
}

/** By an item's id, or by any name of its pane. For another host, its name and a slash come first. */
async function findItem(connection: Connection, reference: string, { onlyRequests = false } = {}): Promise<FoundItem> {
  const { api } = connection;
  const items = await api.inbox.list({});
  const item = items.find(({ id }) => id === reference);
  if (item || REQUEST_ID.test(reference)) return { api, id: reference, item };
  try {
    const pane = await api.panes.get({ pane: reference });
    if (onlyRequests) return await onlyItemOf(api, pane, items.filter(isRequest), 'open request');
    return await onlyItemOf(api, pane, items, 'item in the inbox');
  } catch (error) {
    if (!hasCode(error, 'not-found')) throw error;
    // Branches and WORKSPACE/NAME have slashes too, so hosts are tried last.
    const [, prefix, rest] = /^([^/]+)\/(.+)$/.exec(reference) ?? [];
    const host = rest && (await api.hosts.list({})).find(({ name }) => name.toLowerCase() === prefix?.toLowerCase());
    if (!host) throw new PaddockError('not-found', `Nothing in the inbox has that id. ${messageOf(error)}`);
    const { connectToHost } = await import('../reaching.ts');
    return findItem(await connectToHost(connection, host.name), rest, { onlyRequests });
  }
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
      const listed = options.all ? items : items.filter(isListed);
      const hasEndedTurns = own.some(({ kind, task }) => kind === 'done' && !task);
      const tasks = hasEndedTurns && !options.json ? await api.tasks.list({}) : [];
      show(
        listed,
        options,
        () => listed.map((item) => describeItem(item, panes, tasks)).join('\n\n') || 'Nobody needs you.',
      );
    });

  program
    .command('answer')
    .summary('answer a request')
    .description('Answers a request, if it is still the one showing, and returns once the agent has confirmed that.')
    .argument('<id>', 'the request, from `paddock inbox`; or any name of an agent that has one open request')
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
      const { api, id, item, pane } = await findItem(await connect(), reference, { onlyRequests: true });
      const answer = readAnswer(words, item, options);
      await api.inbox.answer({ id, answer }).catch(explainUncertainty);
      if (pane && item) print(describeAnswered(pane, item, answer));
    });

  program
    .command('answers')
    .description('list who answered what, newest first')
    .option(...JSON_OPTION)
    .action(async (options) => {
      const log = await (await connect()).api.inbox.log({});
      const rows = log.map(({ at, paneName, paneLabel = paneName, answer, by, result, text }) => [
        localTime(at),
        shortName(paneLabel),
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
    .argument('<id...>', 'the item, from `paddock inbox`, or any name of its pane')
    .option('--for <time>', 'such as 30m or 2h; 0s brings it back (default: 15m)', parseDuration)
    .action(async (references: string[], options) => {
      const connection = await connect();
      const items = await findAll(references, async (reference) => {
        const { api, id, item } = await findItem(connection, reference);
        if (!item) throw new PaddockError('stale', `${id} is no longer in the inbox.`);
        return { id, name: reference, api };
      });
      await actOnEach(items, options, {
        act: ({ api, id }) => api.inbox.snooze({ id, seconds: options.for ?? 900 }),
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
