// The logs of Pi and of Oh My Pi, which differ little and can share a folder.

import { dirname, join } from 'node:path';
import type { Environment } from '../../platform/programs.ts';
import type { Message } from '../../protocol/conversation.ts';
import { homeFolder, namedFolder } from '../logs/folders.ts';
import { replyBlock, said, textOf, toolCall, toolResult } from '../logs/messages.ts';
import type { About, Disk, Reader, Spending } from '../logs/reader.ts';
import { field, isoTime, list, number, text } from '../signals/payload.ts';

type Member = 'pi' | 'omp';

/** Subagents' logs lie in a folder that is named after their parent's. */
const IN_A_CONVERSATION = /\/\d{4}-\d\d-\d\dT[\d-]+Z_[^/]+(\/|$)/;

function fromReply(message: unknown): Message[] {
  const blocks = list(message, 'content').flatMap((block) =>
    text(block, 'type') === 'toolCall'
      ? toolCall(text(block, 'id'), text(block, 'name'), field(block, 'arguments'))
      : replyBlock(block),
  );
  const aborted = text(message, 'stopReason') === 'aborted';
  return [...blocks, ...(aborted ? said('notice', 'Interrupted') : said('error', text(message, 'errorMessage')))];
}

function messages(record: unknown): Message[] {
  if (text(record, 'type') === 'compaction') return said('notice', 'Conversation compacted');
  const message = field(record, 'message');
  const words = textOf(field(message, 'content'));
  switch (text(message, 'role')) {
    case 'user':
      return field(message, 'synthetic') ? [] : said('user', words);
    case 'assistant':
      return fromReply(message);
    case 'toolResult':
      return [toolResult(text(message, 'toolCallId'), words, field(message, 'isError') === true)];
    case 'bashExecution':
      return said('notice', `! ${text(message, 'command') ?? ''}`);
    default:
      return [];
  }
}

function spendingOf(record: unknown): Spending | undefined {
  const source = text(record, 'message.role') === 'assistant' ? field(record, 'message') : record;
  if (!number(source, 'usage.totalTokens')) return undefined;
  const count = (name: string) => number(source, `usage.${name}`) ?? 0;
  return {
    // An id is unique only in its log. A fork keeps both.
    key: `${text(record, 'id')} ${text(record, 'timestamp')}`,
    model: text(source, 'model'),
    input: count('input'),
    output: count('output'),
    costUsd: number(source, 'usage.cost.total'),
    cacheRead: count('cacheRead'),
    cacheWrite: count('cacheWrite'),
  };
}

/** Oh My Pi starts a log with its title. Before it did, the two differed in how they name their model. */
function writerOf(record: unknown): Member | undefined {
  const type = text(record, 'type');
  if (type === 'model_change') return text(record, 'modelId') ? 'pi' : 'omp';
  return type === 'title' ? 'omp' : undefined;
}

function aboutOf(record: unknown): About {
  switch (text(record, 'type')) {
    case 'session':
      return { id: text(record, 'id'), cwd: text(record, 'cwd') };
    case 'session_info':
      return { name: text(record, 'name') };
    case 'title':
    case 'title_change':
      return { title: text(record, 'title') };
    default:
      return {};
  }
}

/** `configured` gives the folders that only its settings name. */
export const familyReader = (
  member: Member,
  homes: Reader['homes'],
  configured = (_env: Environment, _disk: Disk): string[] => [],
): Reader<{ writer: Member }> => ({
  homes,

  find: (env, disk) =>
    [...homes(env), ...configured(env, disk)]
      .flatMap((home) => disk.files(home, /\.jsonl$/, 4))
      .map((path) => ({ path, about: { kind: IN_A_CONVERSATION.test(dirname(path)) ? 'subagent' : undefined } })),

  time: (record) => isoTime(record, 'timestamp'),
  messages,

  read(record, memory) {
    memory.writer ??= writerOf(record);
    if (memory.writer && memory.writer !== member) return { about: { kind: 'foreign' } };
    const parent = field(record, 'parentId');
    const inTree = parent === null || typeof parent === 'string';
    return {
      about: aboutOf(record),
      spent: spendingOf(record),
      ...(inTree && { key: text(record, 'id'), follows: parent }),
    };
  },
});

const agentFolder = (env: Environment) => homeFolder(env, 'PI_CODING_AGENT_DIR', '.pi', 'agent');

export const reader = familyReader(
  'pi',
  (env) => [namedFolder(env, env.PI_CODING_AGENT_SESSION_DIR) ?? [], join(agentFolder(env), 'sessions')].flat(),
  (env, disk) =>
    [namedFolder(env, text(disk.json(join(agentFolder(env), 'settings.json')), 'sessionDir')) ?? []].flat(),
);
