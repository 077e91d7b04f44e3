import { basename, join } from 'node:path';
import type { Message } from '../../protocol/conversation.ts';
import { homeFolder } from '../logs/folders.ts';
import { otherThan } from '../logs/kinds.ts';
import { replyBlock, resultBlocks, said, textOf, unknownBlock } from '../logs/messages.ts';
import type { Reader, Total } from '../logs/reader.ts';
import { field, isoTime, list, text, tokenCount } from '../signals/payload.ts';

const unknownType = otherThan('session_start session_end message compaction_state todo_state agent_turn_outcome');

function messages(record: unknown): Message[] {
  if (text(record, 'type') === 'compaction_state') return said('notice', 'Conversation compacted');
  if (text(record, 'type') !== 'message' || text(record, 'message.visibility') === 'llm_only') return [];
  const content = field(record, 'message.content');
  const blocks = Array.isArray(content) ? content : [{ text: content }];
  if (text(record, 'message.role') === 'assistant') return blocks.flatMap(replyBlock);
  const typed = textOf(blocks).replace(/<system-(reminder|notification)>[\s\S]*?<\/system-\1>/g, '');
  return [...resultBlocks(blocks), ...said('user', typed.trim())];
}

function totalOf(settings: unknown): Total | undefined {
  if (!field(settings, 'tokenUsage')) return undefined;
  const count = (name: string) => tokenCount(settings, `tokenUsage.${name}Tokens`);
  return {
    model: text(settings, 'model'),
    input: count('input'),
    output: count('output') + count('thinking'),
    cacheRead: count('cacheRead'),
    cacheWrite: count('cacheCreation'),
  };
}

export const reader: Reader = {
  homes: (env) => [join(homeFolder(env, 'FACTORY_HOME_OVERRIDE'), '.factory', 'sessions')],

  find: (env, disk) =>
    reader
      .homes(env)
      .flatMap((home) => disk.files(home, /\.jsonl$/, 1))
      .map((path) => ({
        path,
        about: { id: basename(path, '.jsonl') },
        total: totalOf(disk.json(path.replace(/jsonl$/, 'settings.json'))),
      })),

  time: (record) => isoTime(record, 'timestamp'),
  messages,

  read(record) {
    const type = text(record, 'type');
    const blocks = text(record, 'message.role') === 'assistant' ? list(record, 'message.content') : [];
    if (type !== 'session_start')
      return {
        unknown: unknownType(type) ?? unknownBlock(blocks),
        about: { origin: type === 'message' ? text(record, 'id') : undefined },
      };
    const title = text(record, 'sessionTitle') ?? text(record, 'title');
    const kind = text(record, 'callingSessionId') ? 'subagent' : undefined;
    return { about: { cwd: text(record, 'cwd'), kind, title: title === 'New Session' ? undefined : title } };
  },
};
