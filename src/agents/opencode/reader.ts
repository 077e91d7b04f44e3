// Its database also holds credentials. Only `session`, `message` and `part` are ever named here.

import { join, resolve } from 'node:path';
import type { Environment } from '../../platform/programs.ts';
import type { Message } from '../../protocol/conversation.ts';
import { homeFolder } from '../logs/folders.ts';
import { otherThan } from '../logs/kinds.ts';
import { said, toolCall, toolResult } from '../logs/messages.ts';
import type { About, Log, Reader, Spending } from '../logs/reader.ts';
import { field, knownCost, list, number, parseJson, text, tokenCount } from '../signals/payload.ts';
import { messagesInFiles, sessionFiles } from './files.ts';

/** A session's own time stands still while a reply streams in. Only the latest rows change then. */
const latest = (table: string) => `(SELECT total(time_updated) FROM (
  SELECT time_updated FROM ${table} WHERE session_id = session.id ORDER BY rowid DESC LIMIT 20))`;

const SESSIONS = `
  SELECT id, parent_id, directory, title, time_updated,
    concat_ws(' ', time_updated, revert ->> 'messageID', ${latest('message')}, ${latest('part')}) AS stamp
  FROM session WHERE ?1 IS NULL OR id = ?1`;

// What /undo has taken back stays in the table until the next prompt.
const MESSAGES = `
  SELECT rowid AS position, time_updated + (SELECT total(time_updated) FROM part WHERE message_id = message.id) AS version
  FROM message WHERE session_id = ?1 AND id < coalesce((SELECT revert ->> 'messageID' FROM session WHERE id = ?1), '~')
  ORDER BY time_created, id`;

const unknownPart = otherThan(
  'text reasoning tool compaction file agent subtask step-start step-finish snapshot patch retry',
);

const dataFolder = (env: Environment) => resolve(homeFolder(env, 'XDG_DATA_HOME', '.local', 'share'), 'opencode');

function aboutOf(session: unknown): About & { id: string } {
  const [id = '', title = ''] = [text(session, 'id'), text(session, 'title')];
  return {
    id,
    cwd: text(session, 'directory'),
    updatedAt: number(session, 'time_updated'),
    title: title.startsWith('New session - ') ? undefined : title,
    kind: text(session, 'parent_id') ? 'subagent' : undefined,
  };
}

function logOf(path: string, session: unknown): Log {
  const about = aboutOf(session);
  return { path, about, rows: { id: about.id, stamp: text(session, 'stamp') ?? '' } };
}

function fromPart(part: unknown, role: 'user' | 'assistant'): Message[] {
  switch (text(part, 'type')) {
    case 'text':
      return field(part, 'synthetic') || field(part, 'ignored') ? [] : said(role, text(part, 'text'));
    case 'reasoning':
      return said('thinking', text(part, 'text'));
    case 'compaction':
      return said('notice', 'Conversation compacted');
    case 'tool': {
      const [call, status] = [text(part, 'callID'), text(part, 'state.status')];
      const output = text(part, 'state.output') ?? text(part, 'state.error');
      const failed = status === 'error' || !!number(part, 'state.metadata.exit');
      const result = status === 'completed' || status === 'error' ? [toolResult(call, output, failed)] : [];
      return [toolCall(call, text(part, 'tool'), field(part, 'state.input')), ...result];
    }
    default:
      return [];
  }
}

function messages(record: unknown): Message[] {
  if (field(record, 'summary') === true) return [];
  const role = text(record, 'role') === 'user' ? 'user' : 'assistant';
  const ending =
    text(record, 'error.name') === 'MessageAbortedError'
      ? said('notice', 'Interrupted')
      : said('error', text(record, 'error.data.message') ?? text(record, 'error.name'));
  return [...list(record, 'parts').flatMap((part) => fromPart(part, role)), ...ending];
}

function spendingOf(record: unknown): Spending | undefined {
  const count = (name: string) => tokenCount(record, `tokens.${name}`);
  const tokens = {
    input: count('input'),
    output: count('output') + count('reasoning'),
    cacheRead: count('cache.read'),
    cacheWrite: count('cache.write'),
  };
  if (!number(record, 'time.completed') || Object.values(tokens).every((count) => count === 0)) return undefined;
  // A fork gives each message a new id, and keeps its times.
  const key = [number(record, 'time.created'), number(record, 'time.completed'), ...Object.values(tokens)].join(' ');
  return { key, model: text(record, 'modelID'), ...tokens, costUsd: knownCost(record, 'cost') };
}

export const reader: Reader = {
  homes: (env) => [env.OPENCODE_DB ? resolve(dataFolder(env), env.OPENCODE_DB) : dataFolder(env)],

  find(env, disk, only) {
    // Each release channel has a database of its own.
    const paths = env.OPENCODE_DB ? reader.homes(env) : disk.files(dataFolder(env), /^opencode.*\.db$/, 0);
    const logs = paths.flatMap((path) =>
      disk.query(path, SESSIONS, only ?? null).map((session) => logOf(path, session)),
    );
    const older = only || env.OPENCODE_DB ? [] : sessionFiles(join(dataFolder(env), 'storage'), logs, disk);
    return [...logs, ...older.map(({ path, session }) => ({ path, about: aboutOf(session) }))];
  },

  recordsIn: messagesInFiles,

  rows: {
    list: (database, id) => database.prepare(MESSAGES).all(id) as { position: number; version: number }[],
    record(database, id, position) {
      const message = database
        .prepare('SELECT id, data FROM message WHERE rowid = ? AND session_id = ?')
        .get(position, id);
      if (!message) return undefined;
      const parts = database.prepare('SELECT data FROM part WHERE message_id = ? ORDER BY id').all(message.id);
      return { ...(parseJson(message.data) as object), parts: parts.map((part) => parseJson(text(part, 'data'))) };
    },
  },

  time: (record) => number(record, 'time.created'),
  messages,
  read: (record) => ({
    spent: spendingOf(record),
    unknown: list(record, 'parts')
      .map((part) => unknownPart(text(part, 'type')))
      .find(Boolean),
  }),
};
