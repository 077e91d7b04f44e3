import { join } from 'node:path';
import type { Message } from '../../protocol/conversation.ts';
import { homeFolder } from '../logs/folders.ts';
import { diffOf, said, textOf, toolCall, toolResult } from '../logs/messages.ts';
import type { About, Reader, Spending } from '../logs/reader.ts';
import { field, isoTime, list, matches, number, text } from '../signals/payload.ts';

/** How many turns can be rolled back. */
const REMEMBERED_TURNS = 100;

interface Memory {
  /** A subagent's log copies its parent's records, header included, up to this ordinal. */
  ownFrom: number;
  model: string;
  /** Whether the log has a record for each response. Older ones have only running totals. */
  itemised: boolean;
  turns: string[];
}

export const idInName = (path: string): string | undefined => /-([^-]+(-[^-]+){4})\.jsonl$/.exec(path)?.[1];

/** Without the shell that Codex wraps it in. */
function commandOf(item: unknown): string {
  const words = list(item, 'command').map(String);
  const wrapped = words.length === 3 && (words[1] === '-c' || words[1] === '-lc');
  return text(item, 'command') ?? (wrapped ? words.slice(2) : words).join(' ');
}

function fileChanges(call: string, changes: unknown): Message[] {
  return Object.entries(changes ?? {}).map(([path, change]) => {
    const content = text(change, 'content') ?? '';
    const whole = text(change, 'type') === 'delete' ? diffOf(content, '') : diffOf('', content);
    return { kind: 'call', call, tool: 'Edit', text: path, diff: text(change, 'unified_diff') ?? whole };
  });
}

function fromItem(item: unknown): Message[] {
  const call = text(item, 'id') ?? '';
  const failed = matches(item, 'status', /failed|declined/) || !!number(item, 'exit_code');
  switch (text(item, 'type')) {
    case 'UserMessage':
      return said('user', textOf(field(item, 'content')));
    case 'AgentMessage':
      return said('assistant', textOf(field(item, 'content')));
    case 'Reasoning':
      return said('thinking', list(item, 'summary_text').join('\n\n'));
    case 'Plan':
      return said('assistant', text(item, 'text'));
    case 'CommandExecution':
      return [toolCall(call, 'Shell', commandOf(item)), toolResult(call, text(item, 'aggregated_output'), failed)];
    case 'FileChange':
      return [...fileChanges(call, field(item, 'changes')), toolResult(call, text(item, 'stderr'), failed)];
    case 'McpToolCall':
      return [
        toolCall(call, `${text(item, 'server')}.${text(item, 'tool')}`, field(item, 'arguments')),
        toolResult(call, text(item, 'error.message') ?? textOf(field(item, 'result.content')), failed),
      ];
    case 'WebSearch':
      return [toolCall(call, 'Search', text(item, 'query'))];
    case 'SubAgentActivity':
      return said('notice', `Subagent ${text(item, 'agent_path') ?? ''} ${text(item, 'kind') ?? ''}`);
    case 'ContextCompaction':
      return said('notice', 'Conversation compacted');
    default:
      return [];
  }
}

function messages(record: unknown): Message[] {
  const event = field(record, 'payload');
  switch (text(record, 'type') === 'event_msg' && text(event, 'type')) {
    case 'item_completed':
      return fromItem(field(event, 'item'));
    // Logs from before Codex had items.
    case 'user_message':
      return said('user', text(event, 'message'));
    case 'agent_message':
      return said('assistant', text(event, 'message'));
    case 'turn_aborted':
      return said('notice', 'Interrupted');
    case 'task_complete':
      return said('error', text(event, 'error.message'));
    default:
      return [];
  }
}

function aboutOf(header: unknown): About {
  const [conversation, bytes] = [
    text(header, 'history_base.thread_id'),
    number(header, 'history_base.end_byte_offset'),
  ];
  const subagent = text(header, 'thread_source') === 'subagent' || field(header, 'source.subagent');
  return {
    id: text(header, 'id'),
    cwd: text(header, 'cwd'),
    kind: subagent ? 'subagent' : undefined,
    base: conversation && bytes ? { conversation, bytes } : undefined,
  };
}

function spendingOf(key: string | undefined, model: string | undefined, usage: unknown): Spending | undefined {
  if (!key || !usage) return undefined;
  const count = (name: string) => number(usage, `${name}_tokens`) ?? 0;
  const [cacheRead, cacheWrite] = [count('cached_input'), count('cache_write_input')];
  const input = Math.max(0, count('input') - cacheRead - cacheWrite);
  return { key, model, input, output: count('output'), cacheRead, cacheWrite };
}

export const reader: Reader<Memory> = {
  homes: (env) => ['sessions', 'archived_sessions'].map((name) => join(homeFolder(env, 'CODEX_HOME', '.codex'), name)),

  find(env, disk) {
    const index = disk.records(join(homeFolder(env, 'CODEX_HOME', '.codex'), 'session_index.jsonl'));
    const names = new Map(index.map((row) => [text(row, 'id'), text(row, 'thread_name')]));
    const paths = reader.homes(env).flatMap((home) => disk.files(home, /^rollout-.*\.jsonl$/, 3));
    return paths.map((path) => ({ path, about: { name: names.get(idInName(path)) } }));
  },

  time: (record) => isoTime(record, 'timestamp'),
  messages,

  read(record, memory) {
    const payload = field(record, 'payload');
    const type = text(record, 'type') === 'event_msg' ? text(payload, 'type') : text(record, 'type');
    if (type === 'session_meta' && memory.ownFrom === undefined) {
      memory.ownFrom = number(payload, 'subagent_history_start_ordinal') ?? 0;
      return { about: aboutOf(payload) };
    }
    if ((number(record, 'ordinal') ?? 0) < (memory.ownFrom ?? 0)) return {};
    switch (type) {
      case 'turn_context':
        memory.model = text(payload, 'model');
        return {};
      case 'task_started': {
        const key = text(payload, 'turn_id') ?? `${text(record, 'timestamp')}`;
        memory.turns = [...(memory.turns ?? []), key].slice(-REMEMBERED_TURNS);
        return { key };
      }
      case 'thread_rolled_back': {
        const count = number(payload, 'num_turns');
        return count ? { rewindsTo: memory.turns?.splice(-count)[0] } : {};
      }
      case 'token_usage_record':
        memory.itemised = true;
        return { spent: spendingOf(text(payload, 'response_id'), text(payload, 'model'), field(payload, 'usage')) };
      case 'token_count': {
        // The totals so far name the response, here and in any fork that copies it.
        const key = JSON.stringify(Object.values(field(payload, 'info.total_token_usage') ?? {}));
        return memory.itemised ? {} : { spent: spendingOf(key, memory.model, field(payload, 'info.last_token_usage')) };
      }
      default:
        return {};
    }
  },
};
