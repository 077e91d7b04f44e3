import { dirname, join } from 'node:path';
import type { Message } from '../../protocol/conversation.ts';
import { said, toolCall, toolResult } from '../logs/messages.ts';
import type { Reader, Spending } from '../logs/reader.ts';
import { field, isoTime, list, matches, number, text } from '../signals/payload.ts';
import { homeOf } from './start-up.ts';

/** What Gemini CLI itself puts in the user's mouth, or the model's. */
const NOT_SAID = /^\s*(<(session|hook)_context>|\[The previous response was interrupted)/;

function wordsOf(content: unknown): string {
  const parts = Array.isArray(content) ? content : [{ text: content }];
  const words = parts.flatMap((part) => (field(part, 'thought') ? [] : (text(part, 'text') ?? [])));
  return words.filter((part) => !NOT_SAID.test(part)).join('\n');
}

function fromToolCall(call: unknown): Message[] {
  const [id, status] = [text(call, 'id'), text(call, 'status')];
  const response = field(call, 'result.0.functionResponse.response');
  const output = (text(response, 'output') ?? text(response, 'error'))?.replace(/\n?<\/?untrusted_context>\n?/g, '');
  const result = matches(call, 'status', /^(success|error|cancelled)$/)
    ? [toolResult(id, output, status !== 'success')]
    : [];
  return [toolCall(id, text(call, 'name'), field(call, 'args')), ...result];
}

function messages(record: unknown): Message[] {
  // `content` also has the files that a prompt mentions.
  const words = wordsOf(field(record, 'displayContent') ?? field(record, 'content'));
  switch (text(record, 'type')) {
    case 'user':
      return said('user', words);
    case 'gemini':
      return [
        ...list(record, 'thoughts').flatMap((thought) => said('thinking', text(thought, 'description'))),
        ...said('assistant', words),
        ...list(record, 'toolCalls').flatMap(fromToolCall),
      ];
    case 'error':
      return said('error', words);
    case 'info':
      return words === 'Request cancelled.' ? said('notice', 'Interrupted') : [];
    default:
      return [];
  }
}

function spendingOf(key: string | undefined, record: unknown): Spending | undefined {
  if (!key || !field(record, 'tokens')) return undefined;
  const count = (name: string) => number(record, `tokens.${name}`) ?? 0;
  return {
    key,
    model: text(record, 'model'),
    cacheRead: count('cached'),
    cacheWrite: 0,
    input: Math.max(0, count('input') - count('cached')) + count('tool'),
    output: count('output') + count('thoughts'),
  };
}

export const reader: Reader = {
  homes: (env) => [join(homeOf(env), 'tmp')],

  find(env, disk) {
    const [projects = ''] = reader.homes(env);
    const registry = field(disk.json(join(dirname(projects), 'projects.json')), 'projects') ?? {};
    const directories = new Map(Object.entries(registry).map(([cwd, slug]) => [join(projects, `${slug}`), cwd]));
    return disk.folders(projects).flatMap((project) => {
      const cwd = disk.text(join(project, '.project_root'))?.trim() || directories.get(project);
      return disk.files(join(project, 'chats'), /\.jsonl$/, 1).map((path) => ({ path, about: { cwd } }));
    });
  },

  time: (record) => isoTime(record, 'timestamp'),
  messages,

  // The log is a list of changes: a message is written again whenever it grows.
  read(record) {
    const key = text(record, 'id');
    const kind = text(record, 'kind') === 'subagent' ? 'subagent' : undefined;
    return {
      key,
      replaces: true,
      spent: spendingOf(key, record),
      rewindsTo: text(record, '$rewindTo'),
      about: { id: text(record, 'sessionId'), kind, title: text(record, '$set.summary') ?? text(record, 'summary') },
      removes: list(record, '$patch.removeIds').map(String),
    };
  },
};
