import { basename, dirname, join } from 'node:path';
import type { Message } from '../../protocol/conversation.ts';
import { homeFolder } from '../logs/folders.ts';
import { replyBlock, resultBlocks, said, textOf } from '../logs/messages.ts';
import type { Reader, Spending } from '../logs/reader.ts';
import { field, isoTime, list, matches, number, text } from '../signals/payload.ts';

/** What Claude Code itself puts in the user's mouth. */
const NOT_TYPED = /^\s*<(local-command-|task-notification>|system-reminder>|ide_|bash-std)/;

const tagged = (words: string, tag: string) => new RegExp(`<${tag}>([^]*?)</${tag}>`).exec(words)?.[1];

function fromUser(words: string): Message[] {
  if (NOT_TYPED.test(words)) return [];
  if (words.startsWith('[Request interrupted by user')) return said('notice', 'Interrupted');
  if (words.startsWith('<bash-input>')) return said('notice', `! ${tagged(words, 'bash-input')}`);
  if (!/^\s*<command-(name|message)>/.test(words)) return said('user', words);
  return said('notice', `${tagged(words, 'command-name') ?? ''} ${tagged(words, 'command-args') ?? ''}`.trim());
}

function userMessages(content: unknown): Message[] {
  if (!Array.isArray(content)) return fromUser(textOf(content));
  const typed = content.filter((part) => !matches(part, 'text', NOT_TYPED));
  return [...resultBlocks(content), ...fromUser(textOf(typed))];
}

function assistantMessages(record: unknown): Message[] {
  const content = field(record, 'message.content');
  if (field(record, 'isApiErrorMessage')) return said('error', textOf(content));
  if (typeof content === 'string') return said('assistant', content);
  return list(record, 'message.content').flatMap(replyBlock);
}

function messages(record: unknown): Message[] {
  if (field(record, 'isMeta') || field(record, 'isSidechain') || field(record, 'isCompactSummary')) return [];
  switch (text(record, 'type')) {
    case 'user':
      return userMessages(field(record, 'message.content'));
    case 'assistant':
      return assistantMessages(record);
    case 'attachment':
      // A prompt that was typed during a turn.
      return text(record, 'attachment.type') === 'queued_command'
        ? userMessages(field(record, 'attachment.prompt'))
        : [];
    case 'system':
      return text(record, 'subtype') === 'compact_boundary' ? said('notice', 'Conversation compacted') : [];
    default:
      return [];
  }
}

/** Each block of a reply is a record of its own, and repeats the reply's usage. */
function spendingOf(record: unknown): Spending | undefined {
  const [key, model] = [text(record, 'message.id'), text(record, 'message.model')];
  const usage = field(record, 'message.usage');
  if (!key || !usage || model === '<synthetic>') return undefined;
  return {
    key,
    model,
    input: number(usage, 'input_tokens') ?? 0,
    output: number(usage, 'output_tokens') ?? 0,
    cacheRead: number(usage, 'cache_read_input_tokens') ?? 0,
    cacheWrite: number(usage, 'cache_creation_input_tokens') ?? 0,
    cacheWriteForHour: number(usage, 'cache_creation.ephemeral_1h_input_tokens'),
  };
}

export const reader: Reader<{ lastReply: string }> = {
  homes: (env) => [join(homeFolder(env, 'CLAUDE_CONFIG_DIR', '.claude'), 'projects')],

  find(env, disk) {
    const [projects = ''] = reader.homes(env);
    return disk.files(projects, /\.jsonl$/, 5).map((path) => {
      const id = basename(path, '.jsonl');
      const root = dirname(dirname(path)) === projects && !id.startsWith('agent-');
      return { path, about: { id, kind: root ? undefined : 'subagent' } };
    });
  },

  time: (record) => isoTime(record, 'timestamp'),
  messages,

  read(record, memory) {
    const type = text(record, 'type');
    if (type === 'ai-title') return { about: { title: text(record, 'aiTitle') } };
    if (type === 'custom-title') return { about: { name: text(record, 'customTitle') } };
    if (type === 'cost-state') {
      const [after, totalUsd] = [memory.lastReply, number(record, 'totalCostUSD')];
      return after && totalUsd ? { runningCost: { after, totalUsd } } : {};
    }
    const spent = type === 'assistant' ? spendingOf(record) : undefined;
    memory.lastReply = spent?.key ?? memory.lastReply;
    const about = { cwd: text(record, 'cwd') };
    if (field(record, 'isSidechain')) return { about, spent };
    // Results of parallel tools are siblings in the tree too, so only a prompt is taken to start a branch.
    const prompt = type === 'user' && messages(record).some(({ kind }) => kind === 'user');
    const parent = text(record, 'parentUuid') ?? (memory.lastReply ? undefined : null);
    const key = text(record, 'uuid');
    return {
      about,
      spent,
      key,
      follows: prompt && key && (parent || text(record, 'origin.kind')) ? parent : undefined,
    };
  },
};
