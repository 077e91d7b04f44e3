import { field, text, toolText } from '../signals/payload.ts';
import type { Outcome, Signal } from '../signals/signal.ts';

/** Any other reason is a failure. Null leaves the ending to `Stop`, since a hook of the user's may carry the turn on. */
const OUTCOMES: Record<string, Outcome | null> = {
  completed: null,
  spec_handoff: null,
  cancelled: 'interrupted',
  permission_rejected: 'interrupted',
  process_exit: 'interrupted',
  model_usage_exhausted: 'quota',
  model_rate_limited: 'quota',
};

function fromNotification(payload: unknown, conversation: string): Signal[] {
  const [type, message = ''] = [text(payload, 'notification_type'), text(payload, 'message')];
  // The same type is also a reminder, a minute after any turn.
  if (type === 'idle_prompt')
    return message.includes('stopped by user') ? [{ type: 'turn-end', outcome: 'interrupted', conversation }] : [];
  if (type !== 'permission_prompt' && type !== 'elicitation_dialog') return [];
  const kind = type === 'permission_prompt' ? 'permission' : 'question';
  // A subagent's request blocks too, so this names no conversation.
  return [{ type: 'answered' }, { type: 'ask', ask: { key: conversation, kind, text: message } }];
}

export function fromHook(event: string, payload: unknown): Signal[] {
  const conversation = text(payload, 'session_id');
  if (!conversation) return [];
  const [name = '', mode = null] = [text(payload, 'tool_name'), text(payload, 'permission_mode')];
  // A tool call has no id, so it is known by what it is about.
  const id = `${name} ${toolText(field(payload, 'tool_input'))}`;
  const opened: Signal = { type: 'conversation', id: conversation, log: text(payload, 'transcript_path') };
  switch (event) {
    case 'SessionStart':
      if (text(payload, 'calling_session_id')) return [];
      return text(payload, 'source') === 'compact'
        ? [{ ...opened, certain: true }]
        : [opened, { type: 'ready', conversation }];
    case 'UserPromptSubmit':
      return [opened, { type: 'turn-start', conversation }, { type: 'facts', facts: { mode }, conversation }];
    case 'PreToolUse':
      return [{ type: 'tool-start', id, name, conversation }];
    case 'PostToolUse':
      return [
        { type: 'tool-end', id, conversation },
        { type: 'answered', key: conversation },
      ];
    case 'Notification':
      return fromNotification(payload, conversation);
    case 'Stop':
      return [{ type: 'turn-end', outcome: 'done', conversation }];
    default:
      return [];
  }
}

/** `Stop` follows a failure or a refusal too, and only the log tells those apart. */
export function fromLog(record: unknown): Signal[] {
  const reason = text(record, 'type') === 'agent_turn_outcome' && text(record, 'reason');
  const outcome = reason && OUTCOMES[reason];
  if (!reason || outcome === null) return [];
  return [{ type: 'turn-end', outcome: outcome || 'error', message: reason.replaceAll('_', ' ') }];
}
