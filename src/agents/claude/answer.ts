import type { Answer } from '../../protocol/inbox.ts';
import type { Delivery, Request } from '../adapter.ts';
import { text } from '../signals/payload.ts';
import type { Ask } from '../signals/signal.ts';

function decide({ kind, text: question, options = [], plan, data }: Ask, answer: Answer): object | null {
  if (answer.type === 'deny')
    return answer.reason ? { behavior: 'deny', message: answer.reason } : { behavior: 'deny', interrupt: true };
  if (kind === 'question') {
    const chosen = answer.type === 'option' ? options[answer.index] : answer.type === 'text' ? answer.text : undefined;
    return chosen && options.length > 0
      ? { behavior: 'allow', updatedInput: { ...(data as object), answers: { [question]: chosen } } }
      : null;
  }
  // With no mode named, it goes back to the one that it had before planning.
  if (plan) return answer.type === 'allow' ? { behavior: 'allow', updatedInput: {} } : null;
  if (answer.type === 'allow') return { behavior: 'allow' };
  // Of what the agent suggests, only rules are taken: a change of mode or of directories grants more than was asked.
  const rules = (data as object[]).filter((suggestion) => text(suggestion, 'type') === 'addRules');
  if (answer.type !== 'allow-conversation' || rules.length === 0) return null;
  return { behavior: 'allow', updatedPermissions: rules.map((rule) => ({ ...rule, destination: 'session' })) };
}

export function answer({ kind, message, ask }: Request, given: Answer): Delivery | null {
  if (ask?.awaitsReply) {
    const decision = decide(ask, given);
    return (
      decision && { reply: JSON.stringify({ hookSpecificOutput: { hookEventName: 'PermissionRequest', decision } }) }
    );
  }
  // The trust dialog and a plan are permissions too, and their keys mean other things.
  if (kind !== 'permission' || !message || !/^approve (?!ExitPlanMode)\S+: /.test(message)) return null;
  if (given.type === 'allow' && (ask || !/(…|\.\.\.)$/.test(message))) return { keys: ['1'] };
  return given.type === 'deny' && !given.reason ? { keys: ['Escape'] } : null;
}
