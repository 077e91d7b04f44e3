import { createHash } from 'node:crypto';
import { basename, dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import type { Message } from '../../protocol/conversation.ts';
import { otherThan } from '../logs/kinds.ts';
import { said, toolCall, toolResult } from '../logs/messages.ts';
import type { About, Disk, Log, Reader, Spending } from '../logs/reader.ts';
import { field, isoTime, list, matches, text, tokenCount } from '../signals/payload.ts';
import { type LoggedMessage, noteMessage, originalOf, type RewritesMemory, readRemoval } from './rewrites.ts';
import { homeOf } from './start-up.ts';

/** What Gemini CLI itself puts in the user's mouth, or the model's. */
const NOT_SAID = /^\s*(<(session|hook)_context>|\[The previous response was interrupted)/;

/** A compaction's summary takes the form of a prompt, with a fixed reply. */
const SUMMARY = /^\s*(```\w*\s*)?<(state_snapshot|scratchpad)>/;
const REPLY_TO_SUMMARY = 'Got it. Thanks for the additional context!';

/** A record is a message of some type, the header, or a change that its one key names. */
const unknownKind = otherThan('user gemini error info warning sessionId $set $patch $rewindTo');

/** A project's folder was once named by the hash of its directory. */
const HASHED = /^[\da-f]{64}$/;

function wordsOf(content: unknown): string {
  const parts = [content].flat().map((part) => (typeof part === 'string' ? { text: part } : part));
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
      return SUMMARY.test(words) ? said('notice', 'Conversation compacted') : said('user', words);
    case 'gemini':
      if (words === REPLY_TO_SUMMARY && !text(record, 'model')) return [];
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
      return field(record, '$patch.removeIds') ? said('notice', 'Conversation compacted') : [];
  }
}

function kindOf(record: unknown): LoggedMessage['kind'] {
  const type = text(record, 'type');
  if (type === 'user') {
    const [message] = messages(record);
    if (!message) return 'other';
    return message.kind === 'user' ? 'prompt' : 'summary';
  }
  if (type !== 'gemini') return 'other';
  if (text(record, 'model')) return 'reply';
  return wordsOf(field(record, 'content')) ? 'copied reply' : 'other';
}

function spendingOf(key: string | undefined, record: unknown): Spending | undefined {
  if (!key || !field(record, 'tokens')) return undefined;
  const count = (name: string) => tokenCount(record, `tokens.${name}`);
  return {
    key,
    model: text(record, 'model'),
    cacheRead: count('cached'),
    cacheWrite: 0,
    input: Math.max(0, count('input') - count('cached')) + count('tool'),
    output: count('output') + count('thoughts'),
  };
}

/** The directory of each project's folder that the registry knows. */
function directoriesIn(projects: string, disk: Disk): Map<string, string> {
  const registry = field(disk.json(join(dirname(projects), 'projects.json')), 'projects') ?? {};
  const names = Object.entries(registry).flatMap(([cwd, slug]): [string, string][] => [
    [`${slug}`, cwd],
    [createHash('sha256').update(cwd).digest('hex'), cwd],
  ]);
  return new Map(names);
}

/** An old document stays when Gemini CLI turns it into lines, and when it copies a hashed folder to a named one. */
function withoutSuperseded(logs: Log[]): Log[] {
  const rankOf = ({ path }: Log) =>
    path.endsWith('.jsonl') ? 2 : Number(!HASHED.test(basename(dirname(dirname(path)))));
  const nameOf = ({ path }: Log) => basename(path).replace(/l$/, '');
  const best = new Map<string, number>();
  for (const log of logs) best.set(nameOf(log), Math.max(best.get(nameOf(log)) ?? 0, rankOf(log)));
  return logs.filter((log) => rankOf(log) === best.get(nameOf(log)));
}

interface Memory extends RewritesMemory {
  lastPrompt: string;
  /** Whether the last reply came from a model. */
  wasAnswered: boolean;
}

/** A compaction writes the history anew: its summary as a prompt, and then replies that name no model. */
function originsOf(record: unknown, memory: Partial<Memory>): Pick<About, 'origin' | 'laterOrigins'> {
  const type = text(record, 'type');
  if (type === 'user' && messages(record).length > 0) {
    memory.lastPrompt = `${text(record, 'id')} ${text(record, 'timestamp')}`;
    return { origin: memory.lastPrompt };
  }
  if (type !== 'gemini') return {};
  const { lastPrompt, wasAnswered } = memory;
  memory.wasAnswered = text(record, 'model') !== undefined;
  return lastPrompt && wasAnswered && !memory.wasAnswered ? { laterOrigins: [lastPrompt] } : {};
}

export const reader: Reader<Memory> = {
  homes: (env) => [join(homeOf(env), 'tmp')],

  find(env, disk) {
    const [projects = ''] = reader.homes(env);
    const directories = directoriesIn(projects, disk);
    const logs = disk.folders(projects).flatMap((project) => {
      const cwd = disk.text(join(project, '.project_root'))?.trim() || directories.get(basename(project));
      return disk.files(join(project, 'chats'), /\.jsonl?$/, 1).map((path) => ({ path, about: { cwd } }));
    });
    return withoutSuperseded(logs);
  },

  recordsIn: (document) => [{ ...(document as object), messages: undefined }, ...list(document, 'messages')],
  time: (record) => isoTime(record, 'timestamp'),
  messages,

  // The log is a list of changes: a message is written again whenever it grows.
  read(record, memory) {
    if (field(record, '$patch.removeIds')) return readRemoval(list(record, '$patch.removeIds'), memory);
    const [key, rewindsTo] = [text(record, 'id'), text(record, '$rewindTo')];
    if (key) noteMessage({ id: key, kind: kindOf(record), checksum: crc32(wordsOf(field(record, 'content'))) }, memory);
    const [id, type] = [text(record, 'sessionId'), text(record, 'type')];
    const kind = text(record, 'kind') === 'subagent' ? 'subagent' : undefined;
    return {
      key,
      replaces: true,
      spent: spendingOf(key, record),
      rewindsTo: rewindsTo && originalOf(rewindsTo, memory),
      unknown: id ? undefined : unknownKind(type ?? Object.keys(record as object)[0]),
      about: {
        id,
        kind,
        title: text(record, '$set.summary') ?? text(record, 'summary'),
        startedAt: isoTime(record, 'startTime'),
        ...originsOf(record, memory),
      },
    };
  },
};
