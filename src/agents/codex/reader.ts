// Codex's logs, oldest first: one JSON document; lines of bare response items; the same in envelopes, with events for
// prompts and replies; and with an event for each item, in files that a fork or a rewind starts in the middle of another.

import { join } from 'node:path';
import { homeFolder } from '../logs/folders.ts';
import { otherThan } from '../logs/kinds.ts';
import { textOf } from '../logs/messages.ts';
import type { About, Reader, Reading } from '../logs/reader.ts';
import { field, isoTime, list, matches, number, text } from '../signals/payload.ts';
import { messages, opened } from './messages.ts';
import { isPromptEvent, type RepeatsMemory, readEvent, readResponseItem } from './repeats.ts';
import { fromTokenCount, fromUsageRecord, type SpendingMemory } from './spending.ts';

/** Only zstd can be read. A log that is packed in another way is found so that it is counted as not understood. */
const LOG_NAME = /^rollout-.*\.jsonl?(\.(zst|gz|xz|br|lz4))?$/;

/** The conversation's id, and after a rewind the file's own. */
const IDS_IN_NAME = /-([^-_]+(?:-[^-_]+){4})(?:_([^_./]+))?\.jsonl?(\.zst)?$/;

const unknownEnvelope = otherThan(`
  session_meta response_item event_msg turn_context token_usage_record compacted state world_state retained_context
  inter_agent_communication inter_agent_communication_metadata dynamic_tools_updated security_risk_score id_allocation`);

const unknownResponseItem = otherThan(`
  message agent_message reasoning function_call function_call_output custom_tool_call custom_tool_call_output
  local_shell_call local_shell_call_output tool_search_call tool_search_output web_search_call image_generation_call
  additional_tools compaction compaction_summary context_compaction ghost_snapshot configuration_update`);

const unknownEvent = otherThan(`
  item_completed user_message agent_message agent_reasoning agent_reasoning_raw_content token_count error task_started
  task_complete turn_aborted context_compacted thread_rolled_back thread_goal_updated thread_name_updated
  thread_settings_applied entered_review_mode exited_review_mode undo_completed exec_command_end patch_apply_end
  mcp_tool_call_end web_search_end image_generation_end view_image_tool_call guardian_assessment sub_agent_activity
  dynamic_tool_call_request dynamic_tool_call_response collab_agent_spawn_end collab_agent_interaction_end
  collab_waiting_end collab_close_end collab_resume_end`);

const unknownItem = otherThan(`
  UserMessage AgentMessage Reasoning Plan CommandExecution FileChange McpToolCall WebSearch SubAgentActivity
  ContextCompaction EnteredReviewMode ExitedReviewMode CollabAgentToolCall DynamicToolCall FunctionCallOutput HookPrompt
  ImageView ImageGeneration Extension Sleep`);

interface Memory extends RepeatsMemory, SpendingMemory {
  /** A subagent's log copies its parent's records, header included, up to this ordinal. */
  ownFrom: number;
  /** How many prompts there are on the path so far. A rollback counts those, and not the turns that were started. */
  prompts: number;
}

export const idInName = (path: string): string | undefined => IDS_IN_NAME.exec(path)?.[1];

function unknownKindOf(envelope: string | undefined, payload: unknown): string | undefined {
  const type = text(payload, 'type');
  if (envelope === 'response_item') return unknownResponseItem(type);
  if (envelope !== 'event_msg') return unknownEnvelope(envelope);
  return type === 'item_completed' ? unknownItem(text(payload, 'item.type')) : unknownEvent(type);
}

function readHeader(record: unknown, header: unknown, memory: Partial<Memory>): About | undefined {
  const [id, forkOf] = [text(header, 'id'), text(header, 'forked_from_id')];
  if (memory.totals === undefined) memory.scope = forkOf ?? id;
  if (memory.ownFrom !== undefined) return { forkOf: id };
  const [file, bytes] = [text(header, 'history_base.thread_id'), number(header, 'history_base.end_byte_offset')];
  memory.ownFrom = number(header, 'subagent_history_start_ordinal') ?? 0;
  memory.inheritsTotals = file !== undefined;
  if (text(header, 'history_mode') === 'paginated') Object.assign(memory, { hasEvents: true, hasItems: true });
  const subagent = text(header, 'thread_source') === 'subagent' || field(header, 'source.subagent');
  return {
    id,
    cwd: text(header, 'cwd'),
    kind: subagent ? 'subagent' : undefined,
    base: file && bytes ? { conversation: file, bytes } : undefined,
    forkOf,
    startedAt: isoTime(record, 'timestamp'),
  };
}

/** The first formats name the directory only to the model. */
function directoryIn(item: unknown): string | undefined {
  if (!matches(item, 'content.0.text', /^\s*<environment_context>/)) return undefined;
  return /(?:<cwd>|Current working directory: )(.+?)(?:<\/cwd>|$)/m.exec(textOf(field(item, 'content')))?.[1];
}

function readPayload(record: unknown, type: string | undefined, payload: unknown, memory: Partial<Memory>): Reading {
  const turn = text(payload, 'turn_id');
  // Turns were once numbered from the start of each run.
  if ((type === 'task_started' || type === 'turn_context') && turn && !/^\d+$/.test(turn)) memory.scope = turn;
  switch (type) {
    case 'turn_context':
      memory.model = text(payload, 'model');
      return { about: { cwd: text(payload, 'cwd') } };
    case 'task_started':
      memory.hasEvents = true;
      return {};
    case 'thread_rolled_back': {
      const [before = 0, count = 0] = [memory.prompts, number(payload, 'num_turns')];
      memory.prompts = Math.max(0, before - count);
      return memory.prompts < before ? { rewindsTo: `prompt ${memory.prompts + 1}` } : {};
    }
    case 'thread_name_updated':
      return { about: { name: text(payload, 'thread_name') } };
    case 'token_usage_record':
      return { spent: fromUsageRecord(payload, memory) };
    case 'token_count':
      return { spent: fromTokenCount(payload, memory) };
    default: {
      const reading = readEvent(record, payload, memory);
      if (!isPromptEvent(payload)) return reading;
      memory.prompts = (memory.prompts ?? 0) + 1;
      return { ...reading, key: `prompt ${memory.prompts}` };
    }
  }
}

export const reader: Reader<Memory> = {
  homes: (env) => ['sessions', 'archived_sessions'].map((name) => join(homeFolder(env, 'CODEX_HOME', '.codex'), name)),

  find(env, disk) {
    const index = disk.records(join(homeFolder(env, 'CODEX_HOME', '.codex'), 'session_index.jsonl'));
    const names = new Map(index.map((row) => [text(row, 'id'), text(row, 'thread_name')]));
    const paths = new Set(reader.homes(env).flatMap((home) => disk.files(home, LOG_NAME, 3)));
    // Both are there while Codex packs or unpacks one.
    const isSpare = (path: string) => path.endsWith('.zst') && paths.has(path.slice(0, -'.zst'.length));
    return [...paths]
      .filter((path) => !isSpare(path))
      .map((path) => {
        const [, id, file = id] = IDS_IN_NAME.exec(path) ?? [];
        return { path, about: { name: names.get(id), file } };
      });
  },

  recordsIn: (document) => [field(document, 'session') ?? document, ...list(document, 'items')],
  time: (record) => isoTime(record, 'timestamp'),
  messages,

  read(record, memory) {
    const { envelope, payload } = opened(record);
    if (envelope === 'session_meta') return { about: readHeader(record, payload, memory) };
    if ((number(record, 'ordinal') ?? 0) < (memory.ownFrom ?? 0)) return {};
    const unknown = unknownKindOf(envelope, payload);
    if (unknown) return { unknown };
    if (envelope !== 'response_item')
      return readPayload(record, envelope === 'event_msg' ? text(payload, 'type') : envelope, payload, memory);
    if (text(payload, 'role') === 'assistant' || text(payload, 'call_id')) memory.inheritsTotals = false;
    const cwd = directoryIn(payload);
    return cwd ? { about: { cwd }, repeats: true } : readResponseItem(record, payload, memory);
  },
};
