import { basename, dirname, join } from 'node:path';
import type { Message } from '../../protocol/conversation.ts';
import { homeFolder } from '../logs/folders.ts';
import { otherThan } from '../logs/kinds.ts';
import { replyBlock, resultBlocks, said, textOf, unknownBlock } from '../logs/messages.ts';
import type { Reader, Spending } from '../logs/reader.ts';
import { field, isoTime, list, matches, number, text, tokenCount } from '../signals/payload.ts';

/** What Claude Code itself puts in the user's mouth. */
const NOT_TYPED = /^\s*<(local-command-|task-notification>|system-reminder>|ide_|bash-std)/;

const COMMAND = /^\s*<command-(name|message)>/;

/** What comes first when a command is typed in place of a prompt. */
const TYPED_COMMAND = /^\s*<(command-name|command-message|bash-input)>/;
const BEFORE_COMMAND = /^\s*<local-command-caveat>/;

/** Enough for a title. */
const COMMAND_LENGTH = 200;

const unknownType = otherThan(`
  user assistant attachment system ai-title custom-title cost-state summary progress queue-operation last-prompt tag
  task-summary agent-name agent-color agent-setting pr-link frame-link mode permission-mode repl-mode memory-mode
  worktree-state relocated file-history-snapshot file-history-delta attribution-snapshot content-replacement
  speculation-accept marble-origami-commit marble-origami-snapshot bridge-session fork-context-ref atis-latch
  isolation-latch artifact-comment-monitor api-request api-request-route api-request-shape api-request-blob tools-used
  call-started declined-call`);

/** The steps of a reply that its own figures leave out. */
const EXTRA_STEP = /^(advisor_message|compaction)$/;

interface Memory {
  lastReply: string;
  /** The latest slash command. One that the model answers is a prompt, and one such as /model is not. */
  command: string;
}

const tagged = (words: string, tag: string) => new RegExp(`<${tag}>([^]*?)</${tag}>`).exec(words)?.[1];

function fromUser(words: string): Message[] {
  if (NOT_TYPED.test(words)) return [];
  if (words.startsWith('[Request interrupted by user')) return said('notice', 'Interrupted');
  if (words.startsWith('<bash-input>')) return said('notice', `! ${tagged(words, 'bash-input')}`);
  if (!COMMAND.test(words)) return said('user', words);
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

const isOnlyResults = (record: unknown) => {
  const parts = list(record, 'message.content');
  return parts.length > 0 && parts.every((part) => text(part, 'type') === 'tool_result');
};

function spendingOf(key: string, model: string | undefined, usage: unknown): Spending {
  return {
    key,
    model,
    input: tokenCount(usage, 'input_tokens'),
    output: tokenCount(usage, 'output_tokens'),
    cacheRead: tokenCount(usage, 'cache_read_input_tokens'),
    cacheWrite: tokenCount(usage, 'cache_creation_input_tokens'),
    cacheWriteForHour: number(usage, 'cache_creation.ephemeral_1h_input_tokens'),
  };
}

/** Each block of a reply is a record of its own, and repeats the reply's usage. The reply's own comes first. */
function spentBy(record: unknown): Spending[] {
  const [key, model] = [text(record, 'message.id'), text(record, 'message.model')];
  const usage = field(record, 'message.usage');
  if (!key || !usage || model === '<synthetic>') return [];
  const steps = list(usage, 'iterations').filter((step) => matches(step, 'type', EXTRA_STEP));
  return [
    spendingOf(key, model, usage),
    ...steps.map((step, index) => spendingOf(`${key} ${index}`, text(step, 'model') ?? model, step)),
  ];
}

export const reader: Reader<Memory> = {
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
    const spent = type === 'assistant' ? spentBy(record) : undefined;
    memory.lastReply = spent?.[0]?.key ?? memory.lastReply;
    const cwd = text(record, 'cwd');
    if (field(record, 'isSidechain')) return { about: { cwd }, spent };
    const key = text(record, 'uuid');
    if (key && text(record, 'subtype') === 'compact_boundary')
      return { key, about: { cwd, origin: key, laterOrigins: [key] } };
    const shown = type === 'user' && !isOnlyResults(record) ? messages(record) : [];
    const words = type === 'user' ? textOf(field(record, 'message.content')) : '';
    if (shown[0]?.kind === 'notice' && COMMAND.test(words)) memory.command = shown[0].text.slice(0, COMMAND_LENGTH);
    // Results of parallel tools are siblings in the tree too, so only what was typed is taken to start a branch.
    const isTyped =
      shown.some(({ kind }) => kind === 'user' || TYPED_COMMAND.test(words)) || BEFORE_COMMAND.test(words);
    const isAnswer = type === 'assistant' && text(record, 'message.model') !== '<synthetic>';
    const parent = text(record, 'parentUuid') ?? (memory.lastReply ? undefined : null);
    return {
      about: { cwd, prompt: isAnswer ? memory.command : undefined, origin: shown.length > 0 ? key : undefined },
      unknown: type === 'assistant' ? unknownBlock(list(record, 'message.content')) : unknownType(type),
      spent,
      key,
      follows: isTyped && key && (parent || text(record, 'origin.kind')) ? parent : undefined,
    };
  },
};
