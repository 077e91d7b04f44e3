// Its real record is protobuf in SQLite, with no published schema. This reads the transcript that mirrors it.

import { basename, join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { homeIn } from '../../platform/paths.ts';
import type { Message } from '../../protocol/conversation.ts';
import { said, toolCall, toolResult } from '../logs/messages.ts';
import type { About, Disk, Log, Reader } from '../logs/reader.ts';
import { field, isoTime, list, number, parseJson, text } from '../signals/payload.ts';

const SUMMARIES = `SELECT conversation_id, title, preview, workspace_uris, last_modified_time, nesting_depth
  FROM conversation_summaries`;

/** The short transcript holds each argument as JSON text. */
function argumentsOf(call: unknown): unknown {
  const pairs = Object.entries(field(call, 'args') ?? {});
  const args = Object.fromEntries(pairs.map(([name, value]) => [name, parseJson(value) ?? value]));
  return text(args, 'CommandLine') ?? args;
}

function messages(record: unknown): Message[] {
  const [content, step] = [text(record, 'content'), number(record, 'step_index') ?? 0];
  switch (text(record, 'type')) {
    case 'USER_INPUT':
      return said('user', /<USER_REQUEST>([\s\S]*)<\/USER_REQUEST>/.exec(content ?? '')?.[1]?.trim() ?? content);
    case 'PLANNER_RESPONSE':
      return [
        ...said('thinking', text(record, 'thinking')),
        ...said('assistant', content),
        // Calls have no ids. Each one's result is a step of its own, and they follow in order.
        ...list(record, 'tool_calls').map((call, n) =>
          toolCall(`${step + 1 + n}`, text(call, 'name'), argumentsOf(call)),
        ),
      ];
    case 'ERROR_MESSAGE':
      return said('error', content ?? text(record, 'error'));
    default: {
      const failed = text(record, 'status') === 'ERROR' || !!number(record, 'exit_code');
      return text(record, 'source') === 'MODEL' && content ? [toolResult(`${step}`, content, failed)] : [];
    }
  }
}

/** No one of its indexes has every conversation, so each adds what it knows. */
function indexed(root: string, disk: Disk): Map<string | undefined, About> {
  const known = new Map<string | undefined, About>();
  const add = (id: string | undefined, about: About) => {
    const facts = Object.entries(about).filter(([, value]) => value !== undefined);
    known.set(id, { ...Object.fromEntries(facts), ...known.get(id) });
  };
  for (const row of disk.query(join(root, 'conversation_summaries.db'), SUMMARIES)) {
    const uri = text(parseJson(text(row, 'workspace_uris')), '0');
    const at = isoTime(row, 'last_modified_time');
    add(text(row, 'conversation_id'), {
      title: text(row, 'title'),
      prompt: text(row, 'preview'),
      updatedAt: at && at > 0 ? at : undefined,
      cwd: uri?.startsWith('file:///') ? fileURLToPath(uri) : undefined,
      kind: number(row, 'nesting_depth') ? 'subagent' : undefined,
    });
  }
  for (const row of disk.records(join(root, 'history.jsonl')))
    add(text(row, 'conversationId'), { cwd: text(row, 'workspace'), prompt: text(row, 'display') });
  for (const [cwd, id] of Object.entries(disk.json(join(root, 'cache', 'last_conversations.json')) ?? {}))
    add(`${id}`, { cwd });
  return known;
}

export const reader: Reader = {
  homes: (env) => [join(homeIn(env), '.gemini', 'antigravity-cli')],

  find(env, disk) {
    const [root = ''] = reader.homes(env);
    const known = indexed(root, disk);
    const logs = new Map<string, Log>();
    for (const path of disk.files(join(root, 'conversations'), /\.db$/, 0)) {
      // Without a transcript it cannot be read, but can still be resumed.
      const id = basename(path, '.db');
      logs.set(id, { path, about: { id, prompt: `Conversation ${id}`, ...known.get(id) }, rows: { id, stamp: id } });
    }
    const brain = join(root, 'brain');
    const transcripts = disk
      .folders(brain)
      .flatMap((folder) => disk.files(join(folder, '.system_generated', 'logs'), /^transcript(_full)?\.jsonl$/, 0));
    // The full one sorts last, and so wins.
    for (const path of transcripts.sort()) {
      const [id = ''] = relative(brain, path).split(sep);
      logs.set(id, { path, about: { ...known.get(id), id, prompt: undefined } });
    }
    return [...logs.values()];
  },

  time: (record) => isoTime(record, 'created_at'),
  messages,
  read: (record) => ({ key: number(record, 'step_index')?.toString(), replaces: true }),
};
