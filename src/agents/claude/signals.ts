import { field, isoTime, list, number, planOf, text, toolText } from '../signals/payload.ts';
import type { StatusReport } from '../signals/program-status.ts';
import { questionOf } from '../signals/question.ts';
import type { Ask, Signal } from '../signals/signal.ts';

export const QUESTION_TOOL = 'AskUserQuestion';

const PLAN_TOOL = 'ExitPlanMode';
const NO_PLAN = 'It has written no plan, and wants to leave plan mode.';

/** A tool that only waits for a subagent, whose own tools say whether anything runs. */
const DELEGATING_TOOL = 'Agent';

const ONLY_SHELLS_RUN = /^(\d+ (shell|monitor)s?(,| and)? )+still running$/;

/** A request has no id of its own, so it is known by what it is about. */
function keyOf(tool: string, input: unknown): string {
  if (tool === PLAN_TOOL) return tool;
  return tool === QUESTION_TOOL ? questionOf(input).text : `${tool} ${toolText(input)}`;
}

function askOf(tool: string, payload: unknown, subagent: boolean): Ask {
  const input = field(payload, 'tool_input');
  const common = { key: keyOf(tool, input), tool, awaitsReply: !subagent };
  if (tool === QUESTION_TOOL)
    return {
      ...common,
      kind: 'question',
      ...questionOf(input),
      cue: `answer: ${text(input, 'questions.0.question')}`,
      data: input,
    };
  if (tool === PLAN_TOOL)
    return { ...common, kind: 'permission', plan: true, text: text(input, 'plan') ?? NO_PLAN, cue: 'approve plan' };
  const command = text(input, 'command');
  return {
    ...common,
    kind: 'permission',
    text: toolText(input),
    data: list(payload, 'permission_suggestions'),
    cue: tool === 'Bash' ? `approve Bash: ${command}` : undefined,
  };
}

function fromStatusLine(payload: unknown): Signal[] {
  const usage = field(payload, 'context_window.current_usage');
  const tokens = ['input_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens'].map(
    (key) => number(usage, key) ?? 0,
  );
  const facts = {
    model: text(payload, 'model.display_name') ?? null,
    contextUsed: usage ? tokens.reduce((sum, count) => sum + count) : null,
    contextWindow: number(payload, 'context_window.context_window_size') ?? null,
    costUsd: number(payload, 'cost.total_cost_usd') ?? null,
  };
  const spent = Object.values(field(payload, 'rate_limits') ?? {}).filter(
    (window) => (number(window, 'used_percentage') ?? 0) >= 100,
  );
  const resetsAt = 1000 * Math.max(0, ...spent.map((window) => number(window, 'resets_at') ?? 0));
  return [{ type: 'facts', facts }, ...(resetsAt ? [{ type: 'quota', resetsAt } as const] : [])];
}

function meaningOf(event: string, payload: unknown, subagent: boolean): Signal[] {
  const tool = text(payload, 'tool_name');
  const id = text(payload, 'tool_use_id');
  const message = text(payload, 'last_assistant_message');
  switch (event) {
    case 'SessionStart':
      return text(payload, 'source') === 'compact' ? [] : [{ type: 'ready' }];
    case 'UserPromptSubmit':
      return [{ type: 'turn-start' }];
    case 'PreToolUse':
      return id && tool && tool !== DELEGATING_TOOL ? [{ type: 'tool-start', id, name: tool }] : [{ type: 'progress' }];
    case 'PermissionRequest':
      return tool ? [{ type: 'ask', ask: askOf(tool, payload, subagent) }] : [];
    case 'PostToolUse':
    case 'PostToolUseFailure': {
      if (!tool) return [{ type: 'tool-end', id }];
      const ended: Signal[] = [
        { type: 'tool-end', id },
        { type: 'answered', key: keyOf(tool, field(payload, 'tool_input')) },
      ];
      const plan = tool === 'TodoWrite' && {
        type: 'facts' as const,
        facts: { plan: planOf(list(payload, 'tool_input.todos')) },
      };
      return plan ? [...ended, plan] : ended;
    }
    case 'PostToolBatch':
      return list(payload, 'tool_calls').map((call) => ({ type: 'tool-end', id: text(call, 'tool_use_id') }));
    case 'Stop':
      // With subagents still running the turn goes on, and they will wake it.
      return list(payload, 'background_tasks').some((task) => text(task, 'type') === 'subagent')
        ? []
        : [{ type: 'turn-end', outcome: 'done', message }];
    case 'StopFailure':
      return [{ type: 'turn-end', outcome: text(payload, 'error') === 'rate_limit' ? 'quota' : 'error', message }];
    default:
      return [];
  }
}

export function fromHook(event: string, payload: unknown): Signal[] {
  if (event === 'StatusLine') return fromStatusLine(payload);
  const subagent = text(payload, 'agent_id') !== undefined;
  const [id, mode] = [text(payload, 'session_id'), text(payload, 'permission_mode')];
  const turn = event === 'SessionStart' ? undefined : text(payload, 'prompt_id');
  const signals = meaningOf(event, payload, subagent);
  if (mode) signals.push({ type: 'facts', facts: { mode } });
  // Hooks are given to this launch alone, so whichever conversation they name is the root.
  if (id && !subagent)
    signals.unshift({ type: 'conversation', id, log: text(payload, 'transcript_path'), certain: true });
  return signals.map((signal) => ({ ...signal, turn, subagent }));
}

/** It says working for as long as a background shell runs, though the turn is over and its prompt is free. */
export function fromStatus(report: StatusReport): StatusReport {
  // While a subagent works, the root says so too.
  if (report.id !== '') return { ...report, background: true };
  const turnIsOver = report.state === 'working' && ONLY_SHELLS_RUN.test(report.message ?? '');
  return turnIsOver ? { ...report, state: 'done', message: null } : report;
}

function stepOf(id: string | undefined, status: string | undefined): Signal[] {
  if (!id || !status) return [];
  return [{ type: 'step', id, status: status === 'completed' ? 'done' : status === 'deleted' ? 'removed' : 'open' }];
}

/** From the results of TaskCreate, TaskUpdate and TaskList. The last tells of what subagents have done. */
function stepsIn(result: unknown): Signal[] {
  const task = field(result, 'task');
  const id = text(task, 'id');
  // TaskGet gives a task too, and with its status.
  if (id && text(task, 'subject') && !text(task, 'status')) return [{ type: 'step', id, status: 'added' }];
  return [
    ...stepOf(text(result, 'taskId'), text(result, 'statusChange.to')),
    ...list(result, 'tasks').flatMap((listed) => stepOf(text(listed, 'id'), text(listed, 'status'))),
  ];
}

export function fromLog(record: unknown): Signal[] {
  const at = isoTime(record, 'timestamp');
  if (!at || field(record, 'isSidechain')) return [];
  if (text(record, 'message.content.0.text')?.startsWith('[Request interrupted by user')) {
    return [{ type: 'turn-end', outcome: 'interrupted', turn: text(record, 'promptId'), at }];
  }
  return text(record, 'type') === 'assistant' ? [{ type: 'progress', at }] : stepsIn(field(record, 'toolUseResult'));
}
