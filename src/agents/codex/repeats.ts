// Which of Codex's two accounts of a thing is shown. Which things get an event depends on its version and on the tool,
// so a response item is shown until an event turns out to tell the same.

import type { Reading } from '../logs/reader.ts';
import { field, matches, text } from '../signals/payload.ts';
import { messages } from './messages.ts';

/** A command that runs on in the background gets its event this many calls later at most. */
const REMEMBERED_CALLS = 50;

const COMPARED_CHARACTERS = 100;

/** The items that are shown as a tool's call. */
const TOOL_ITEM = /^(CommandExecution|FileChange|McpToolCall)$/;

export interface RepeatsMemory {
  /** Whether prompts, replies and reasoning have events. */
  hasEvents: boolean;
  /** Whether those events are items, which tools have too. */
  hasItems: boolean;
  /** The latest calls that are shown from their response items. */
  calls: string[];
  /** The call of the script that is running. The tools that it uses get items, under ids of their own. */
  script: string | undefined;
  /** The start of the last prompt that was shown from its response item. */
  prompt: string;
  goal: string | undefined;
}

const startOf = (record: unknown) => messages(record)[0]?.text.slice(0, COMPARED_CHARACTERS);

export const isPromptEvent = (event: unknown): boolean =>
  text(event, 'type') === 'user_message' || text(event, 'item.type') === 'UserMessage';

export function readResponseItem(record: unknown, item: unknown, memory: Partial<RepeatsMemory>): Reading {
  const [type = '', call] = [text(item, 'type'), text(item, 'call_id')];
  if (type === 'message' || type === 'reasoning') {
    if (memory.hasEvents) return { repeats: true };
    const prompt = text(item, 'role') === 'user' ? startOf(record) : undefined;
    if (prompt === undefined) return {};
    memory.prompt = prompt;
    return { key: 'prompt' };
  }
  if (!memory.hasItems) return {};
  if (type.endsWith('_output')) {
    if (call === memory.script) memory.script = undefined;
    return call && memory.calls?.includes(call) ? { key: `output ${call}` } : { repeats: true };
  }
  if (type === 'web_search_call') return { repeats: true };
  if (!call) return {};
  memory.calls = [...(memory.calls ?? []), call].slice(-REMEMBERED_CALLS);
  if (text(item, 'name') === 'exec') memory.script = call;
  return { key: `call ${call}` };
}

function readItem(record: unknown, item: unknown, memory: Partial<RepeatsMemory>): Reading {
  const { calls = [], script } = memory;
  const id = text(item, 'id') ?? '';
  const call = calls.includes(id) || !matches(item, 'type', TOOL_ITEM) ? id : script;
  if (!call || !calls.includes(call) || messages(record).length === 0) return {};
  memory.calls = calls.filter((other) => other !== call);
  return { removes: [`call ${call}`, `output ${call}`], removesRecent: true };
}

export function readEvent(record: unknown, event: unknown, memory: Partial<RepeatsMemory>): Reading {
  const [type, item] = [text(event, 'type'), field(event, 'item')];
  if (type === 'thread_goal_updated') {
    // It is logged again whenever its progress changes.
    const [before, goal] = [memory.goal, startOf(record)];
    memory.goal = goal;
    return goal === before ? { repeats: true } : { about: { prompt: messages(record)[0]?.text } };
  }
  if (!isPromptEvent(event)) return item ? readItem(record, item, memory) : {};
  const isRepeat = !memory.hasEvents && memory.prompt !== undefined && memory.prompt === startOf(record);
  memory.hasEvents = true;
  memory.hasItems ||= type !== 'user_message';
  return isRepeat ? { removes: ['prompt'] } : {};
}
