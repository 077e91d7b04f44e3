import type { RequestKind } from '../../protocol/inbox.ts';
import { field, matches, number, outcomeOfError, text } from '../signals/payload.ts';
import type { Signal } from '../signals/signal.ts';

/** An approval is left out, since its own hook has the exact command. */
const INPUT_KINDS: Record<string, RequestKind> = { clarify: 'question', sudo: 'auth' };

function fromTurnEnd(payload: unknown): Signal {
  if (field(payload, 'interrupted')) return { type: 'turn-end', outcome: 'interrupted' };
  if (field(payload, 'completed') && !field(payload, 'failed')) return { type: 'turn-end', outcome: 'done' };
  const message = text(payload, 'turn_exit_reason');
  return { type: 'turn-end', outcome: outcomeOfError(message), message };
}

/** No hook ends a turn that the provider failed, so its last attempt does. A fallback's request starts it again. */
function fromApiError(payload: unknown): Signal[] {
  const attempts = (number(payload, 'retry_count') ?? 0) + 1;
  if (field(payload, 'retryable') !== false && attempts < (number(payload, 'max_retries') ?? Infinity)) return [];
  const [reason, message] = [text(payload, 'reason'), text(payload, 'error.message')];
  return [
    { type: 'turn-end', outcome: reason === 'billing' ? 'quota' : outcomeOfError(`${reason} ${message}`), message },
  ];
}

function ofTurn(event: string, payload: unknown): Signal[] {
  switch (event) {
    case 'pre_llm_call':
      return [{ type: 'turn-start' }, { type: 'facts', facts: { model: text(payload, 'model') ?? null } }];
    case 'pre_api_request':
      return [{ type: 'turn-start' }, { type: 'progress' }];
    case 'api_request_error':
      return fromApiError(payload);
    case 'post_llm_call':
      return [{ type: 'said', text: text(payload, 'assistant_response') ?? '' }];
    case 'on_session_end':
      return [fromTurnEnd(payload)];
    default:
      return [];
  }
}

/** The key of a request that Hermes does not name. It blocks all the same. */
const UNNAMED = 'unnamed';

/** A subagent's request blocks too, so these name no conversation. */
function ofRequest(event: string, payload: unknown): Signal[] {
  const [command, key, kindName] = [text(payload, 'command'), text(payload, 'request_id'), text(payload, 'kind')];
  const kind = kindName && INPUT_KINDS[kindName];
  switch (event) {
    case 'pre_approval_request': {
      // On another surface a model decides, and nobody is asked.
      const tentative = !matches(payload, 'surface', /^(cli|gateway)$/);
      return [{ type: 'ask', ask: { key: command ?? UNNAMED, kind: 'permission', text: command ?? '', tentative } }];
    }
    case 'post_approval_response':
      return [{ type: 'answered', key: command ?? UNNAMED }];
    case 'on_human_input_request':
      return kind ? [{ type: 'ask', ask: { key: key ?? UNNAMED, kind, text: text(payload, 'prompt') ?? '' } }] : [];
    case 'on_human_input_resolved':
      return [{ type: 'answered', key: key ?? UNNAMED }];
    default:
      return [];
  }
}

export function fromHook(event: string, payload: unknown): Signal[] {
  const id = text(payload, 'session_id');
  // A conversation that was compressed has a parent too, so a subagent is known by starting during a turn.
  const opened: Signal[] = id && event === 'pre_llm_call' ? [{ type: 'conversation', id }] : [];
  const turn = ofTurn(event, payload).map((signal) => ({ ...signal, conversation: id }));
  return [...opened, ...turn, ...ofRequest(event, payload)];
}
