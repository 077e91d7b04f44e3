import { once } from 'node:events';
import type { Command } from 'commander';
import { notUnderstoodNote } from '../../../client/not-understood.ts';
import type { Api } from '../../../protocol/contract/index.ts';
import type { Conversation, Excerpt, Hit, Page } from '../../../protocol/conversation.ts';
import { termsOf } from '../../../protocol/search.ts';
import { age, printable, printableLines } from '../../../protocol/text.ts';
import { JSON_OPTION, parseCount, YES_OPTION } from '../arguments.ts';
import { confirm } from '../confirm.ts';
import { connect } from '../connect.ts';
import { markdownWriter } from '../markdown.ts';
import { describePane } from '../names.ts';
import { excerpt, fromHome, print, show, table, warn } from '../output.ts';
import { pathThere } from '../target.ts';

export const CONVERSATION_HELP = "the conversation's id, or the start of it";

const env = process.env as Record<string, string>;

function rowOf({ id, agent, title, updatedAt, worktree, pinned, copyOnly, pane }: Conversation) {
  const notes = [worktree && (worktree.branch ?? 'detached'), worktree?.removed && 'removed', pane && 'open'];
  const labels = [...notes, copyOnly ? 'copy only' : pinned && 'pinned'].filter(Boolean).join(', ');
  const described = excerpt(title, 60) + (labels && ` (${labels})`);
  return [id, agent, age(updatedAt), described];
}

function marked({ text, marks }: Excerpt): string {
  const plain = printable(text);
  if (!process.stdout.isTTY) return `    ${plain}`;
  const bold = (line: string, [start, end]: [number, number]) =>
    `${line.slice(0, start)}\x1b[1m${line.slice(start, end)}\x1b[22m${line.slice(end)}`;
  return `    ${marks.reduceRight(bold, plain)}`;
}

function listing(rows: (Conversation | Hit)[], all: boolean): string {
  const heading = ['ID', 'AGENT', 'AGE', 'TITLE', ...(all ? ['DIRECTORY'] : [])];
  const directories = new Map([...new Set(rows.map(({ cwd }) => cwd))].map((cwd) => [cwd, cwd && fromHome(cwd)]));
  const cells = rows.map((row) => (all ? [...rowOf(row), directories.get(row.cwd) ?? ''] : rowOf(row)));
  const [top, ...lines] = table([heading, ...cells]).split('\n');
  const withExcerpts = rows.flatMap((row, index) => [
    lines[index],
    ...('excerpts' in row ? row.excerpts.map(marked) : []),
  ]);
  return [top, ...withExcerpts].join('\n');
}

async function* pagesOf(api: Api, conversation: string): AsyncGenerator<Page> {
  let page = await api.history.page({ conversation, where: 'start', env });
  yield page;
  while (page.hasLater) {
    const from = page.entries.at(-1)?.position ?? -1;
    page = await api.history.page({ conversation: page.conversation.id, where: { from } });
    if (!page.joins) throw new Error('The conversation was rewound while it was being printed. Try again.');
    yield { ...page, entries: page.entries.slice(1) };
  }
}

async function write(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}

export function historyCommands(program: Command): void {
  program
    .command('history')
    .summary("list or search this workspace's conversations")
    .description(
      "Lists this workspace's conversations, newest first, from the logs that the agents keep. A search finds those with all of the words in one message or in the title.",
    )
    .option('--all', 'those of every directory')
    .option('--search <words>', 'words, identifiers, paths or "a phrase"; a word may be cut short')
    .option('--panes', 'search the scrollback of panes, and not conversations')
    .option('--limit <count>', 'print at most this many (default: all, or 100 for a search without --json)', parseCount)
    .option('--no-wait', 'do not wait until every log has been indexed')
    .option(...JSON_OPTION)
    .action(async ({ all = false, search: query, panes, limit, wait, json }, command: Command) => {
      if (panes && query === undefined) command.error('--panes needs --search.');
      const { api } = await connect();
      const scope = { path: all ? undefined : pathThere(), wait: wait ? 'indexed' : 'listed', env } as const;
      if (query !== undefined && termsOf(query).length === 0) warn('A search needs a letter or a digit.');
      if (panes) {
        const [hits, known] = await Promise.all([
          api.history.searchScrollback({ ...scope, query }),
          api.panes.list({}),
        ]);
        const headings = new Map(known.map((pane) => [pane.id, describePane(pane, null)]));
        const lines = hits.flatMap((hit) => [headings.get(hit.pane), ...hit.excerpts.map(marked)]);
        return show(hits, { json }, () => lines.join('\n') || 'Nothing matches.');
      }
      const found = await (query === undefined
        ? api.history.list(scope)
        : api.history.search({ ...scope, query, limit: limit ?? (json ? 1e9 : 100) }));
      for (const { agent, message } of found.warnings)
        warn(`Some conversations of ${agent} could not be read: ${message}`);
      for (const counts of found.notUnderstood) warn(printable(`${counts.agent}: ${notUnderstoodNote(counts)}`));
      const rows = 'hits' in found ? found.hits : found.conversations.slice(0, limit);
      const none = `${query === undefined ? 'No conversations' : 'Nothing matches'}${all ? '.' : ' here. --all looks everywhere.'}`;
      show(rows, { json }, () => (rows.length > 0 ? listing(rows, all) : none));
      if ('hits' in found && found.progress !== null)
        warn(`Only ${Math.floor(100 * found.progress)}% is indexed so far.`);
      if ('hits' in found && found.more && !limit) warn('More conversations match. Add --limit, or more words.');
    });

  program
    .command('transcript')
    .description('print a conversation as Markdown')
    .argument('<id>', CONVERSATION_HELP)
    .option(...JSON_OPTION)
    .action(async (conversation: string, { json }) => {
      const markdown = markdownWriter();
      let [pages, separator] = [0, ''];
      for await (const { conversation: about, entries } of pagesOf((await connect()).api, conversation)) {
        if (pages++ === 0)
          await write(json ? `${JSON.stringify(about).slice(0, -1)},"messages":[` : `# ${printable(about.title)}\n`);
        if (!json) await write(printableLines(markdown(entries)));
        for (const { at, messages } of json ? entries : []) {
          for (const message of messages) {
            await write(`${separator}\n${JSON.stringify({ at, ...message })}`);
            separator = ',';
          }
        }
      }
      if (json) print('\n]}');
    });

  for (const pinned of [true, false]) {
    program
      .command(pinned ? 'pin' : 'unpin')
      .summary(pinned ? 'keep a private copy of a conversation' : "delete a conversation's pinned copy")
      .description(
        pinned
          ? 'keep a private copy of a conversation, should its agent delete it'
          : "delete a conversation's pinned copy",
      )
      .argument('<id>', CONVERSATION_HELP)
      .option(...YES_OPTION)
      .option(...JSON_OPTION)
      .action(async (conversation: string, options) => {
        const { api } = await connect();
        const last = !pinned && (await api.history.page({ conversation, env })).conversation.copyOnly;
        if (last)
          await confirm('Its agent has deleted that conversation, so this is the only copy. Delete it?', options);
        show(await api.history.pin({ conversation, pinned, env }), options, () => '');
      });
  }
}
