import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { homeIn } from '../../platform/paths.ts';
import type { AgentContext, Job } from '../adapter.ts';
import { jsonIn, namesIn } from '../logs/peek.ts';
import { field, list, matches, number, planOf, text } from '../signals/payload.ts';
import type { Outcome, Signal } from '../signals/signal.ts';
import { askOfCall, callEnded } from '../signals/tool-calls.ts';

const QUESTION_TOOL = 'ask_user_question';
const OUTCOMES: Record<string, Outcome> = { end_turn: 'done', cancelled: 'interrupted', rate_limit: 'quota' };

export const homeOf = (env: AgentContext['env']): string => env.GROK_HOME ?? join(homeIn(env), '.grok');

export function findConversation({ env }: AgentContext, { isOwn }: Job): string | null {
  const open = [jsonIn(join(homeOf(env), 'active_sessions.json')) ?? []].flat();
  const own = open.filter((entry) => isOwn(number(entry, 'pid') ?? 0));
  return own.length === 1 ? (text(own[0], 'session_id') ?? null) : null;
}

export function findLog(conversation: string, { env }: AgentContext): string | null {
  const sessions = join(homeOf(env), 'sessions');
  const paths = namesIn(sessions).map((project) => join(sessions, project, conversation, 'updates.jsonl'));
  return paths.find(existsSync) ?? null;
}

export const timeOf = (record: unknown): number =>
  number(record, 'params._meta.agentTimestampMs') ?? 1000 * (number(record, 'timestamp') ?? 0);

function meaningOf(update: unknown): Signal[] {
  const id = text(update, 'toolCallId') ?? text(update, 'subagent_id');
  const said = (message: string | undefined): Signal[] => (message ? [{ type: 'said', text: message }] : []);
  switch (text(update, 'sessionUpdate')) {
    case 'user_message_chunk':
      return [
        // Its title stays at work after a failure, and at rest while a subagent works or a question waits.
        { type: 'turn-start', hooksSuffice: true },
        { type: 'facts', facts: { model: text(update, '_meta.modelId') ?? null } },
      ];
    case 'agent_message_chunk':
      return said(text(update, 'content.text'));
    case 'agent_thought_chunk':
      return [{ type: 'progress' }];
    case 'retry_state':
      return said(text(update, 'message') ?? text(update, 'reason'));
    case 'tool_call': {
      if (!id) return [{ type: 'progress' }];
      const name = text(update, 'title') ?? 'tool';
      const ask = askOfCall({ id, name, input: field(update, 'rawInput') }, QUESTION_TOOL);
      return [
        { type: 'tool-start', id, name },
        { type: 'ask', ask: { ...ask, tentative: name !== QUESTION_TOOL && name !== 'exit_plan_mode' } },
      ];
    }
    case 'tool_call_update':
      return id && matches(update, 'status', /^(completed|failed)$/) ? callEnded(id) : [];
    case 'plan':
      return [{ type: 'facts', facts: { plan: planOf(list(update, 'entries')) } }];
    case 'subagent_spawned':
      return id ? [{ type: 'tool-start', id, name: 'subagent', delegates: true }] : [];
    case 'subagent_finished':
      return id ? [{ type: 'tool-end', id, wakes: field(update, 'will_wake') === true }] : [];
    case 'turn_completed': {
      const reason = text(update, 'stop_reason');
      const outcome = (reason && OUTCOMES[reason]) || 'error';
      return [{ type: 'turn-end', outcome, message: outcome === 'error' ? text(update, 'agent_result') : undefined }];
    }
    default:
      return [];
  }
}

export function fromLog(record: unknown): Signal[] {
  const at = timeOf(record);
  const contextUsed = number(record, 'params._meta.totalTokens');
  const signals = meaningOf(field(record, 'params.update'));
  if (contextUsed) signals.push({ type: 'facts', facts: { contextUsed } });
  return signals.map((signal) => ({ ...signal, at }));
}
