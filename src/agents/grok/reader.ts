import { basename, dirname, join } from 'node:path';
import type { Message } from '../../protocol/conversation.ts';
import { otherThan } from '../logs/kinds.ts';
import { said, textOf, toolCall, toolResult } from '../logs/messages.ts';
import type { About, Disk, Reader, Spending } from '../logs/reader.ts';
import { field, knownCost, list, number, text, tokenCount } from '../signals/payload.ts';
import { homeOf, timeOf } from './log.ts';

const TICKS_PER_USD = 1e10;

/** The updates of the Agent Client Protocol. Grok's own, under another method, are dozens of notices of its state. */
const unknownUpdate = otherThan(`
  agent_message_chunk agent_thought_chunk tool_call tool_call_update plan available_commands_update current_mode_update
  config_option_update session_info_update usage_update`);

interface Memory {
  prompt: number;
  /** The subagents that this turn has started, and whether each has finished. */
  subagents: Record<string, boolean>;
}

function messages(record: unknown): Message[] {
  const update = field(record, 'params.update');
  const [words, call] = [textOf([field(update, 'content')]), text(update, 'toolCallId')];
  switch (text(update, 'sessionUpdate')) {
    case 'user_message_chunk':
      return field(update, '_meta.hideFromScrollback') || /^\s*<system-reminder>/.test(words)
        ? []
        : said('user', words);
    case 'agent_message_chunk':
      return said('assistant', words);
    case 'agent_thought_chunk':
      return said('thinking', words);
    case 'tool_call':
      return [toolCall(call, text(update, 'title'), field(update, 'rawInput'))];
    case 'tool_call_update': {
      const status = text(update, 'status');
      const output = textOf(list(update, 'content').map((part) => field(part, 'content')));
      const failed = status === 'failed' || !!number(update, 'rawOutput.exit_code');
      return status === 'completed' || status === 'failed' ? [toolResult(call, output, failed)] : [];
    }
    case 'turn_completed': {
      const reason = text(update, 'stop_reason');
      if (reason === 'cancelled') return said('notice', 'Interrupted');
      return reason === 'end_turn' ? [] : said('error', text(update, 'agent_result') ?? reason);
    }
    default:
      return [];
  }
}

function spendingOf(key: string, model: string | undefined, usage: unknown): Spending {
  const count = (name: string) => tokenCount(usage, `${name}Tokens`);
  const [cacheRead, cacheWrite] = [count('cachedRead'), count('cacheCreation')];
  const input = Math.max(0, count('input') - cacheRead - cacheWrite);
  return { key, model, cacheRead, cacheWrite, input, output: count('output'), isSum: true };
}

/** A turn's usage, by model. Its cost goes with the first. */
function spentBy(key: string | undefined, usage: unknown): Spending[] {
  if (!key || !usage) return [];
  const models = Object.entries(field(usage, 'modelUsage') ?? {});
  const shares =
    models.length > 1
      ? models.map(([model, share]) => spendingOf(`${key} ${model}`, model, share))
      : [spendingOf(key, models[0]?.[0], usage)];
  const ticks = knownCost(usage, 'costUsdTicks');
  if (ticks && shares[0]) shares[0].costUsd = ticks / TICKS_PER_USD;
  return shares;
}

function aboutOf(folder: string, disk: Disk): About {
  const summary = disk.json(join(folder, 'summary.json'));
  const project = dirname(folder);
  const hidden = field(summary, 'hidden') ?? text(summary, 'session_kind')?.startsWith('subagent');
  const named = () => disk.text(join(project, '.cwd'))?.trim() ?? decodeURIComponent(basename(project));
  return {
    id: basename(folder),
    cwd: text(summary, 'info.cwd') ?? named(),
    kind: hidden ? 'subagent' : undefined,
    forkOf: text(summary, 'parent_session_id'),
    title: text(summary, 'generated_title') ?? text(summary, 'session_summary'),
  };
}

export const reader: Reader<Memory> = {
  homes: (env) => [join(homeOf(env), 'sessions')],

  find: (env, disk) =>
    reader
      .homes(env)
      .flatMap((home) => disk.files(home, /^updates\.jsonl$/, 2))
      .map((path) => ({ path, about: aboutOf(dirname(path), disk) })),

  time: timeOf,
  messages,

  read(record, memory) {
    const update = field(record, 'params.update');
    const child = text(update, 'child_session_id');
    memory.subagents ??= {};
    switch (text(update, 'sessionUpdate')) {
      case 'user_message_chunk': {
        // A prompt with an image is several records.
        const [before, prompt] = [memory.prompt, number(update, '_meta.promptIndex')];
        memory.prompt = prompt ?? before;
        return prompt === undefined || prompt === before ? {} : { key: `${prompt}` };
      }
      case 'rewind_marker':
        memory.prompt = -1;
        return { rewindsTo: `${number(update, 'target_prompt_index')}` };
      case 'subagent_spawned':
        if (child) memory.subagents[child] = false;
        return {};
      case 'subagent_finished':
        if (child && child in memory.subagents) memory.subagents[child] = true;
        return {};
      case 'turn_completed': {
        // A turn's usage includes the subagents that finished within it, and not those that outlive it.
        const covers = Object.keys(memory.subagents).filter((id) => memory.subagents?.[id]);
        memory.subagents = {};
        return { about: { covers }, spent: spentBy(text(update, 'prompt_id'), field(update, 'usage')) };
      }
      default:
        return text(record, 'method') === '_x.ai/session/update'
          ? {}
          : { unknown: unknownUpdate(text(update, 'sessionUpdate')) };
    }
  },
};
