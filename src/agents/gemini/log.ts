import { join } from 'node:path';
import type { AgentContext } from '../adapter.ts';
import { namesIn } from '../logs/peek.ts';
import { field, isoTime, list, matches, number, outcomeOfError, planOf, text } from '../signals/payload.ts';
import type { Signal } from '../signals/signal.ts';
import { askOfCall, callEnded } from '../signals/tool-calls.ts';
import { homeOf } from './start-up.ts';

/** Resuming can leave a second, empty log under the same id, so the oldest is taken. */
export function findLog(conversation: string, { env }: AgentContext): string | null {
  const projects = join(homeOf(env), 'tmp');
  const ending = `-${conversation.slice(0, 8)}.jsonl`;
  for (const project of namesIn(projects)) {
    const chats = join(projects, project, 'chats');
    // Without the id, since a second log of the same minute has a number before that.
    const [start] = namesIn(chats)
      .flatMap((name) => (name.endsWith(ending) ? name.slice(0, -ending.length) : []))
      .sort();
    if (start) return join(chats, start + ending);
  }
  return null;
}

function fromToolCall(call: unknown): Signal[] {
  const [id, name = 'tool', input] = [text(call, 'id'), text(call, 'name'), field(call, 'args')];
  if (!id) return [];
  if (matches(call, 'status', /^(success|error|cancelled)$/)) {
    const plan =
      name === 'write_todos' ? [{ type: 'facts', facts: { plan: planOf(list(input, 'todos')) } } as const] : [];
    return [...callEnded(id), ...plan];
  }
  if (name === 'invoke_agent') return [{ type: 'tool-start', id, name, delegates: true }];
  return [
    { type: 'tool-start', id, name },
    { type: 'ask', ask: { ...askOfCall({ id, name, input }, 'ask_user'), tentative: true, data: input } },
  ];
}

/** A reply is logged again as it gains tool calls, and again as they end. Its title says whether the turn is over. */
function fromReply(record: unknown): Signal[] {
  const [calls, message] = [list(record, 'toolCalls'), text(record, 'content')];
  const [model, contextUsed] = [text(record, 'model'), number(record, 'tokens.input')];
  const facts: Signal = { type: 'facts', facts: { ...(model && { model }), ...(contextUsed && { contextUsed }) } };
  if (calls.length > 0) return [facts, { type: 'turn-start' }, ...calls.flatMap(fromToolCall)];
  return [facts, message ? { type: 'turn-end', outcome: 'done', message } : { type: 'progress' }];
}

function meaningOf(record: unknown): Signal[] {
  const message = text(record, 'content');
  switch (text(record, 'type')) {
    case 'gemini':
      return fromReply(record);
    case 'error':
      return message?.startsWith('[API Error') ? [{ type: 'turn-end', outcome: outcomeOfError(message), message }] : [];
    case 'info':
      return message === 'Request cancelled.' ? [{ type: 'turn-end', outcome: 'interrupted' }] : [];
    default:
      return [];
  }
}

export function fromLog(record: unknown): Signal[] {
  const at = isoTime(record, 'timestamp');
  return at ? meaningOf(record).map((signal) => ({ ...signal, at })) : [];
}
