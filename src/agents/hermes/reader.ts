// Compression ends a session and goes on in a child, so a conversation is a chain of sessions. It is known by its last.

import { join } from 'node:path';
import type { Message } from '../../protocol/conversation.ts';
import { homeFolder } from '../logs/folders.ts';
import { said, textOf, toolCall, toolResult } from '../logs/messages.ts';
import type { Database, Log, Reader, Total } from '../logs/reader.ts';
import { field, number, parseJson, text, tokenCount } from '../signals/payload.ts';

const TOKEN_COLUMNS = ['input', 'output', 'cache_read', 'cache_write'].map((kind) => `${kind}_tokens`);
const SESSION_COLUMNS = [
  'id',
  'source',
  'model',
  'model_config',
  'parent_session_id',
  'end_reason',
  'cwd',
  'title',
  'hidden',
  'started_at',
  'message_count',
  'rewind_count',
  'estimated_cost_usd',
  'actual_cost_usd',
  ...TOKEN_COLUMNS,
];
const MESSAGE_COLUMNS = ['role', 'tool_call_id', 'tool_calls', 'reasoning', 'timestamp', 'display_kind'];

/** Content that is a list of parts is stored as JSON behind this. */
const PARTS = '\0json:';

/** Hermes adds columns without changing its schema's version. */
function present(database: Database, table: string, wanted: string[]): string[] {
  const columns = database.prepare('SELECT name FROM pragma_table_info(?)').all(table);
  return wanted.filter((name) => columns.some((column) => column.name === name));
}

const isMarked = (session: unknown, ...marks: string[]) =>
  marks.some((mark) => field(parseJson(text(session, 'model_config')), `_${mark}_from`));

function chainsIn(database: Database): unknown[][] {
  const sessions = database
    .prepare(
      `SELECT ${present(database, 'sessions', SESSION_COLUMNS)},
        (SELECT max(timestamp) FROM messages WHERE session_id = sessions.id) AS last_message_at
      FROM sessions ORDER BY started_at`,
    )
    .all();
  const chains: unknown[][] = [];
  const byLastId = new Map<string | undefined, unknown[]>();
  for (const session of sessions) {
    const parent = text(session, 'parent_session_id');
    const before = byLastId.get(parent);
    const continues =
      text(before?.at(-1), 'end_reason') === 'compression' && !isMarked(session, 'branched', 'reset', 'delegate');
    const chain = before && continues ? before : [];
    if (continues) byLastId.delete(parent);
    else chains.push(chain);
    chain.push(session);
    byLastId.set(text(session, 'id'), chain);
  }
  return chains;
}

function totalOf(chain: unknown[]): Total {
  const sum = (values: (number | undefined)[]) => values.reduce((all: number, value) => all + (value ?? 0), 0);
  const count = (kind: string) => sum(chain.map((session) => tokenCount(session, `${kind}_tokens`)));
  const costs = chain.map((session) => number(session, 'actual_cost_usd') || number(session, 'estimated_cost_usd'));
  return {
    model: text(chain.at(-1), 'model'),
    input: count('input'),
    output: count('output'),
    cacheRead: count('cache_read'),
    cacheWrite: count('cache_write'),
    costUsd: sum(costs) || undefined,
  };
}

function logOf(path: string, chain: unknown[]): Log {
  const [first, last] = [chain[0], chain.at(-1)];
  const latest = (name: string) => chain.map((session) => text(session, name)).findLast(Boolean);
  const delegated = text(first, 'parent_session_id') && !isMarked(first, 'branched', 'reset');
  const hidden = delegated || isMarked(first, 'delegate') || number(last, 'hidden') || text(first, 'source') === 'tool';
  const updatedAt = Math.round(1000 * (number(last, 'last_message_at') ?? number(last, 'started_at') ?? 0));
  return {
    path,
    total: totalOf(chain),
    about: {
      id: latest('id'),
      cwd: latest('cwd'),
      title: latest('title'),
      updatedAt,
      kind: hidden ? 'subagent' : undefined,
    },
    rows: {
      id: JSON.stringify(chain.map((session) => text(session, 'id'))),
      stamp: [updatedAt, number(last, 'message_count'), number(last, 'rewind_count')].join(' '),
    },
  };
}

function messages(record: unknown): Message[] {
  if (text(record, 'display_kind') === 'hidden') return [];
  const content = text(record, 'content') ?? '';
  const words = content.startsWith(PARTS) ? textOf(parseJson(content.slice(PARTS.length))) : content;
  if (words.startsWith('[CONTEXT COMPACTION')) return said('notice', 'Conversation compacted');
  switch (text(record, 'role')) {
    case 'user':
      return said('user', words);
    case 'assistant': {
      const calls = [parseJson(text(record, 'tool_calls')) ?? []].flat().map((call) => {
        const input = field(call, 'function.arguments');
        return toolCall(text(call, 'id'), text(call, 'function.name'), parseJson(input) ?? input);
      });
      return [...said('thinking', text(record, 'reasoning')), ...said('assistant', words), ...calls];
    }
    case 'tool': {
      const result = parseJson(words);
      const failed = !!(text(result, 'error') || number(result, 'exit_code'));
      return [toolResult(text(record, 'tool_call_id'), text(result, 'output') ?? words, failed)];
    }
    default:
      return [];
  }
}

export const reader: Reader = {
  homes: (env) => [homeFolder(env, 'HERMES_HOME', '.hermes')],

  find: (env, disk) =>
    reader
      .homes(env)
      .flatMap((home) => [home, ...disk.folders(join(home, 'profiles'))])
      .map((home) => join(home, 'state.db'))
      .flatMap((path) => disk.inDatabase(path, chainsIn).map((chain) => logOf(path, chain))),

  rows: {
    list(database, chain) {
      const shown = present(database, 'messages', ['active', 'compacted']).join(' OR ') || 'TRUE';
      const sql = `SELECT id AS position, 0 AS version FROM messages
        WHERE session_id IN (SELECT value FROM json_each(?)) AND (${shown}) ORDER BY id`;
      return database.prepare(sql).all(chain) as { position: number; version: number }[];
    },
    record(database, _, position) {
      // As text, the content would end at the NUL that marks a list of parts.
      const sql = `SELECT ${present(database, 'messages', MESSAGE_COLUMNS)}, CAST(coalesce(content, '') AS BLOB) AS content
        FROM messages WHERE id = ?`;
      const row = database.prepare(sql).get(position);
      return row && { ...row, content: Buffer.from(row.content ?? '').toString() };
    },
  },

  time: (record) => 1000 * (number(record, 'timestamp') ?? 0),
  messages,
  read: () => ({}),
};
