import { field, isoTime, list, number, planOf, text, toolText } from '../signals/payload.ts';
import { questionOf } from '../signals/question.ts';
import type { Signal } from '../signals/signal.ts';

const QUESTION_TOOL = 'request_user_input';

function meaningOf(event: string, payload: unknown): Signal[] {
  const tool = text(payload, 'tool_name');
  const [id, input] = [text(payload, 'tool_use_id'), field(payload, 'tool_input')];
  // A request has no id of its own, so it is known by what it is about.
  const key = `${tool} ${toolText(input)}`;
  switch (event) {
    case 'UserPromptSubmit':
      return [{ type: 'turn-start' }];
    case 'PreToolUse':
      if (tool === QUESTION_TOOL) return [{ type: 'ask', ask: { key, kind: 'question', tool, ...questionOf(input) } }];
      if (tool === 'update_plan') return [{ type: 'facts', facts: { plan: planOf(list(input, 'plan')) } }];
      // Waiting for a subagent is not a tool at work. The subagent's own tools are.
      return id && tool && !tool.endsWith('wait_agent')
        ? [{ type: 'tool-start', id, name: tool }]
        : [{ type: 'progress' }];
    case 'PermissionRequest':
      return tool ? [{ type: 'ask', ask: { key, kind: 'permission', tool, text: toolText(input) } }] : [];
    case 'PostToolUse':
      return [{ type: 'tool-end', id }, ...(tool ? [{ type: 'answered', key } as const] : [])];
    case 'Stop':
      return [{ type: 'turn-end', outcome: 'done', message: text(payload, 'last_assistant_message') }];
    case 'Interrupt':
      return [{ type: 'turn-end', outcome: 'interrupted' }];
    default:
      return [];
  }
}

export function fromHook(event: string, payload: unknown): Signal[] {
  const subagent = text(payload, 'agent_id') !== undefined;
  const [id, model, mode] = ['session_id', 'model', 'permission_mode'].map((key) => text(payload, key));
  const signals = meaningOf(event, payload);
  if (model && mode) signals.push({ type: 'facts', facts: { model, mode } });
  // Hooks are given to this launch alone, so the conversation that a prompt goes to is the root.
  if (id && !subagent && event === 'UserPromptSubmit') {
    signals.unshift({ type: 'conversation', id, log: text(payload, 'transcript_path'), certain: true });
  }
  return signals.map((signal) => ({ ...signal, conversation: id, turn: text(payload, 'turn_id'), subagent }));
}

function fromTokenCount(event: unknown, at: number): Signal[] {
  const windows = ['primary', 'secondary'].map((name) => field(event, `rate_limits.${name}`));
  const spent = windows.filter((window) => (number(window, 'used_percent') ?? 0) >= 100);
  const resetsAt = 1000 * Math.max(0, ...spent.map((window) => number(window, 'resets_at') ?? 0));
  const contextUsed = number(event, 'info.last_token_usage.total_tokens');
  const contextWindow = number(event, 'info.model_context_window') ?? null;
  return [
    ...(contextUsed ? [{ type: 'facts', facts: { contextUsed, contextWindow }, at } as const] : []),
    ...(resetsAt ? [{ type: 'quota', resetsAt, at } as const] : []),
  ];
}

/** A turn that proposes a plan ends in the dialog "Implement this plan?", unless another prompt comes first. */
function proposalIn(item: unknown, at: number): Signal[] {
  const [type, plan] = [text(item, 'type'), text(item, 'text')];
  if (type === 'UserMessage') return [{ type: 'proposal', ask: null, at }];
  if (type !== 'Plan' || !plan) return [];
  const closedBy = ['Enter', 'Escape', 'C-c', '1', '2', '3'];
  return [{ type: 'proposal', ask: { key: 'plan', kind: 'permission', plan: true, text: plan, closedBy }, at }];
}

/** No hook tells of a failure or a plan, so the log does. */
export function fromLog(record: unknown): Signal[] {
  const at = isoTime(record, 'timestamp');
  if (!at || text(record, 'type') !== 'event_msg') return [];
  const event = field(record, 'payload');
  const type = text(event, 'type');
  if (type === 'token_count') return fromTokenCount(event, at);
  if (type === 'item_completed') return [{ type: 'progress', at }, ...proposalIn(field(event, 'item'), at)];
  if (type === 'turn_aborted') return [{ type: 'proposal', ask: null, at }];
  if (type !== 'task_complete' || !field(event, 'error')) return [];
  const outcome = text(event, 'error.codex_error_info') === 'usage_limit_exceeded' ? 'quota' : 'error';
  return [{ type: 'turn-end', outcome, message: text(event, 'error.message'), turn: text(event, 'turn_id'), at }];
}
