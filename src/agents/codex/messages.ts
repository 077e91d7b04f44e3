// What a person should read of each of Codex's records. Most things are logged twice: as a response item, which is what
// the model saw, and as an event, which is what the screen showed. `repeats.ts` says which of the two is shown.

import type { Message } from '../../protocol/conversation.ts';
import { diffOf, said, textOf, toolCall, toolResult } from '../logs/messages.ts';
import { field, list, matches, number, parseJson, text } from '../signals/payload.ts';

/** What Codex itself puts in the user's mouth. */
const NOT_TYPED = /^\s*(<([a-z]+(_[a-z]+)+|skill)[ >]|<\/?image[ >]|# AGENTS\.md instructions)/;

/** In the first format a header and response items stand bare. They get the envelope that they had later. */
export function opened(record: unknown): { envelope: string | undefined; payload: unknown } {
  const [envelope, payload] = [text(record, 'type'), field(record, 'payload')];
  if (payload !== undefined) return { envelope, payload };
  if (envelope) return { envelope: 'response_item', payload: record };
  return { envelope: text(record, 'id') ? 'session_meta' : text(record, 'record_type'), payload: record };
}

/** Without the shell that Codex wraps it in. */
function commandOf(item: unknown): string {
  const words = list(item, 'command').map(String);
  const wrapped = words.length === 3 && (words[1] === '-c' || words[1] === '-lc');
  return text(item, 'cmd') ?? text(item, 'command') ?? (wrapped ? words.slice(2) : words).join(' ');
}

function fileChanges(call: string, changes: unknown): Message[] {
  return Object.entries(changes ?? {}).map(([path, change]) => {
    const content = text(change, 'content') ?? '';
    const whole = text(change, 'type') === 'delete' ? diffOf(content, '') : diffOf('', content);
    return { kind: 'call', call, tool: 'Edit', text: path, diff: text(change, 'unified_diff') ?? whole };
  });
}

function fromItem(item: unknown): Message[] {
  const call = text(item, 'id') ?? '';
  const failed = matches(item, 'status', /failed|declined/) || !!number(item, 'exit_code');
  switch (text(item, 'type')) {
    case 'UserMessage':
      return said('user', textOf(field(item, 'content')));
    case 'AgentMessage':
      return said('assistant', textOf(field(item, 'content')));
    case 'Reasoning':
      return said('thinking', list(item, 'summary_text').join('\n\n'));
    case 'Plan':
      return said('assistant', text(item, 'text'));
    case 'CommandExecution':
      return [toolCall(call, 'Shell', commandOf(item)), toolResult(call, text(item, 'aggregated_output'), failed)];
    case 'FileChange':
      return [...fileChanges(call, field(item, 'changes')), toolResult(call, text(item, 'stderr'), failed)];
    case 'McpToolCall':
      return [
        toolCall(call, `${text(item, 'server')}.${text(item, 'tool')}`, field(item, 'arguments')),
        toolResult(call, text(item, 'error.message') ?? textOf(field(item, 'result.content')), failed),
      ];
    case 'WebSearch':
      return [toolCall(call, 'Search', text(item, 'query'))];
    case 'SubAgentActivity':
      return said('notice', `Subagent ${text(item, 'agent_path') ?? ''} ${text(item, 'kind') ?? ''}`);
    case 'ContextCompaction':
      return said('notice', 'Conversation compacted');
    case 'EnteredReviewMode':
      return said('notice', `/review ${text(item, 'user_facing_hint') ?? ''}`.trim());
    default:
      return [];
  }
}

function fromEvent(event: unknown): Message[] {
  switch (text(event, 'type')) {
    case 'item_completed':
      return fromItem(field(event, 'item'));
    case 'user_message':
      return matches(event, 'kind', /^(?!plain$)/) ? [] : said('user', text(event, 'message'));
    case 'agent_message':
      return said('assistant', text(event, 'message'));
    case 'agent_reasoning':
      return said('thinking', text(event, 'text'));
    case 'context_compacted':
      return fromItem({ type: 'ContextCompaction' });
    case 'entered_review_mode':
      return fromItem({ type: 'EnteredReviewMode', user_facing_hint: text(event, 'user_facing_hint') });
    case 'thread_goal_updated':
      return said('notice', `/goal ${text(event, 'goal.objective') ?? ''}`.trim());
    case 'turn_aborted':
      return said('notice', 'Interrupted');
    case 'task_complete':
      return said('error', text(event, 'error.message'));
    case 'error':
      return said('error', text(event, 'message'));
    default:
      return [];
  }
}

/** One call for each file of a patch in Codex's own notation, whose lines are those of a unified diff. */
function patchCalls(call: string, patch: string): Message[] {
  const [, ...files] = patch.replace(/^\*\*\* End .*\n?/gm, '').split(/^\*\*\* (?:Add|Update|Delete) File: /m);
  return files.map((file) => {
    const [path = '', ...lines] = file.trimEnd().split('\n');
    return { kind: 'call', call, tool: 'Edit', text: path, diff: lines.join('\n') };
  });
}

function questionsOf(input: unknown): string {
  const optionOf = (option: unknown) =>
    `- ${typeof option === 'string' ? option : [text(option, 'label'), text(option, 'description') ?? []].flat().join(': ')}`;
  return list(input, 'questions')
    .flatMap((question) => [
      text(question, 'question') ?? text(question, 'title'),
      ...list(question, 'options').map(optionOf),
    ])
    .join('\n');
}

function fromCall(call: string, name: string | undefined, input: unknown): Message[] {
  switch (name) {
    case 'shell':
    case 'container.exec':
    case 'shell_command':
    case 'exec_command':
      return [toolCall(call, 'Shell', commandOf(input) || input)];
    case 'apply_patch': {
      const edits = patchCalls(call, typeof input === 'string' ? input : (text(input, 'input') ?? ''));
      return edits.length > 0 ? edits : [toolCall(call, name, input)];
    }
    case 'request_user_input':
    case 'request_user_input_async':
      return [toolCall(call, 'Question', questionsOf(input) || input)];
    default:
      return [toolCall(call, name, input)];
  }
}

/** A command's output comes as JSON with its exit code, or under a few lines that give that. Answers come as JSON. */
function fromOutput(call: string, output: unknown): Message {
  const whole = textOf(field(output, 'content') ?? output);
  const parsed = /^\{"(output|answers)":/.test(whole) ? parseJson(whole) : undefined;
  const [inner, answers] = [field(parsed, 'output'), field(parsed, 'answers')];
  if (typeof inner === 'string') return toolResult(call, inner, !!number(parsed, 'metadata.exit_code'));
  const chosen = Object.values(answers ?? {}).flatMap((answer) => list(answer, 'answers'));
  if (chosen.length > 0) return toolResult(call, chosen.join('\n'), false);
  const [heading = ''] = /^(Exit code|Chunk ID|Wall time): (.*\n){1,6}?Output:\n?/.exec(whole) ?? [];
  const failed = /(Exit code:|exited with code) -?[1-9]/.test(heading) || field(output, 'success') === false;
  return toolResult(call, whole.slice(heading.length), failed);
}

function fromResponseItem(item: unknown): Message[] {
  const call = text(item, 'call_id') ?? text(item, 'id') ?? '';
  switch (text(item, 'type')) {
    case 'message': {
      const role = text(item, 'role');
      if (role === 'assistant') return said(role, textOf(field(item, 'content')));
      const typed = role === 'user' ? list(item, 'content').filter((part) => !matches(part, 'text', NOT_TYPED)) : [];
      return said('user', textOf(typed));
    }
    case 'reasoning':
      return said('thinking', textOf(field(item, 'summary')));
    case 'function_call':
      return fromCall(call, text(item, 'name'), parseJson(text(item, 'arguments')) ?? text(item, 'arguments'));
    case 'custom_tool_call':
      return fromCall(call, text(item, 'name'), text(item, 'input'));
    case 'local_shell_call':
      return fromCall(call, 'shell', field(item, 'action'));
    case 'tool_search_call':
      return fromCall(call, 'tool_search', field(item, 'arguments'));
    case 'web_search_call':
      return fromCall(call, 'Search', text(item, 'action.query') ?? text(item, 'action.url') ?? field(item, 'action'));
    case 'image_generation_call':
      return fromCall(call, 'image_generation', text(item, 'revised_prompt'));
    case 'function_call_output':
    case 'custom_tool_call_output':
    case 'local_shell_call_output':
      return [fromOutput(call, field(item, 'output'))];
    case 'tool_search_output':
      return [
        toolResult(
          call,
          list(item, 'tools')
            .map((tool) => text(tool, 'name'))
            .join('\n'),
          false,
        ),
      ];
    default:
      return [];
  }
}

export function messages(record: unknown): Message[] {
  const { envelope, payload } = opened(record);
  if (envelope === 'event_msg') return fromEvent(payload);
  return envelope === 'response_item' ? fromResponseItem(payload) : [];
}
