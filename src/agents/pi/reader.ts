// The logs of Pi and of Oh My Pi, which differ little and can share a folder.

import { dirname, join } from 'node:path';
import type { Environment } from '../../platform/programs.ts';
import type { Message } from '../../protocol/conversation.ts';
import { homeFolder, namedFolder } from '../logs/folders.ts';
import { otherThan } from '../logs/kinds.ts';
import { replyBlock, said, textOf, toolCall, toolResult, unknownBlock } from '../logs/messages.ts';
import type { About, Disk, Reader, Spending } from '../logs/reader.ts';
import { field, isoTime, knownCost, list, number, text, tokenCount } from '../signals/payload.ts';

type Member = 'pi' | 'omp';

/** Subagents' logs lie in a folder that is named after their parent's. */
const IN_A_CONVERSATION = /\/\d{4}-\d\d-\d\dT[\d-]+Z_[^/]+(\/|$)/;

/** A skill's whole text is put in front of what was typed after its name. */
const SKILL = /^<skill name="([^"]+)"[\s\S]*?<\/skill>\s*/;

const unknownType = otherThan(`
  session message compaction branch_summary custom custom_message label session_info model_change thinking_level_change
  usage context_edit title title_change session_init mode_change service_tier_change model_usage credential_pin
  reset_boundary ttsr_injection mcp_tool_selection`);

const unknownRole = otherThan(`
  user assistant toolResult bashExecution pythonExecution system developer custom hookMessage fileMention branchSummary
  compactionSummary`);

interface Memory {
  writer: Member;
  /** Of the last reply. A compaction has usage, and names none. */
  model: string;
}

function fromReply(message: unknown): Message[] {
  const blocks = list(message, 'content').flatMap((block) =>
    text(block, 'type') === 'toolCall'
      ? toolCall(text(block, 'id'), text(block, 'name'), field(block, 'arguments'))
      : replyBlock(block),
  );
  const aborted = text(message, 'stopReason') === 'aborted';
  return [...blocks, ...(aborted ? said('notice', 'Interrupted') : said('error', text(message, 'errorMessage')))];
}

function messages(record: unknown): Message[] {
  if (text(record, 'type') === 'compaction') return said('notice', 'Conversation compacted');
  const message = field(record, 'message');
  const words = textOf(field(message, 'content'));
  switch (text(message, 'role')) {
    case 'user':
      return field(message, 'synthetic') ? [] : said('user', words.replace(SKILL, '/skill:$1 '));
    case 'assistant':
      return fromReply(message);
    case 'toolResult':
      return [toolResult(text(message, 'toolCallId'), words, field(message, 'isError') === true)];
    case 'bashExecution':
      return said('notice', `! ${text(message, 'command') ?? ''}`);
    default:
      return [];
  }
}

function spendingOf(record: unknown, memory: Partial<Memory>): Spending | undefined {
  const role = text(record, 'message.role');
  const source = role === 'assistant' || role === 'toolResult' ? field(record, 'message') : record;
  // A router such as `auto` names the model that answered.
  const model = text(source, 'responseModel') ?? text(source, 'model');
  if (role === 'assistant') memory.model = model;
  const count = (name: string) => tokenCount(source, `usage.${name}`);
  const tokens = {
    input: count('input'),
    output: count('output'),
    cacheRead: count('cacheRead'),
    cacheWrite: count('cacheWrite'),
  };
  const costUsd = knownCost(source, 'usage.cost.total');
  if (!costUsd && Object.values(tokens).every((count) => count === 0)) return undefined;
  // An id is unique only in its log, and the first format has none. A fork keeps all of this.
  const key = [text(record, 'id'), text(record, 'timestamp'), ...Object.values(tokens)];
  return {
    key: key.join(' '),
    // A tool may have asked any model.
    model: role === 'toolResult' ? model : (model ?? memory.model),
    ...tokens,
    cacheWriteForHour: number(source, 'usage.cacheWrite1h'),
    costUsd,
  };
}

/** Oh My Pi starts a log with its title. Before it did, the two differed in how they name their model. */
function writerOf(record: unknown): Member | undefined {
  const type = text(record, 'type');
  if (type === 'model_change') return text(record, 'modelId') ? 'pi' : 'omp';
  return type === 'title' ? 'omp' : undefined;
}

function aboutOf(record: unknown): About {
  switch (text(record, 'type')) {
    case 'session':
      return { id: text(record, 'id'), cwd: text(record, 'cwd'), startedAt: isoTime(record, 'timestamp') };
    case 'message':
      return text(record, 'message.role') === 'user'
        ? { origin: `${text(record, 'id')} ${text(record, 'timestamp')}` }
        : {};
    case 'session_info':
      return { name: text(record, 'name') };
    case 'title':
    case 'title_change':
      return { title: text(record, 'title') };
    default:
      return {};
  }
}

function unknownKindOf(record: unknown): string | undefined {
  const [type, role] = [text(record, 'type'), text(record, 'message.role')];
  if (type !== 'message') return unknownType(type);
  return role === 'assistant' ? unknownBlock(list(record, 'message.content')) : unknownRole(role);
}

/** `configured` gives the folders that only its settings name. */
export const familyReader = (
  member: Member,
  homes: Reader['homes'],
  configured = (_env: Environment, _disk: Disk): string[] => [],
): Reader<Memory> => ({
  homes,

  find: (env, disk) =>
    [...homes(env), ...configured(env, disk)]
      .flatMap((home) => disk.files(home, /\.jsonl$/, 4))
      .map((path) => ({ path, about: { kind: IN_A_CONVERSATION.test(dirname(path)) ? 'subagent' : undefined } })),

  time: (record) => isoTime(record, 'timestamp'),
  messages,

  read(record, memory) {
    memory.writer ??= writerOf(record);
    if (memory.writer && memory.writer !== member) return { about: { kind: 'foreign' } };
    const parent = field(record, 'parentId');
    const inTree = parent === null || typeof parent === 'string';
    return {
      about: aboutOf(record),
      unknown: unknownKindOf(record),
      spent: spendingOf(record, memory),
      ...(inTree && { key: text(record, 'id'), follows: parent }),
    };
  },
});

const agentFolder = (env: Environment) => homeFolder(env, 'PI_CODING_AGENT_DIR', '.pi', 'agent');

export const reader = familyReader(
  'pi',
  (env) => [namedFolder(env, env.PI_CODING_AGENT_SESSION_DIR) ?? [], join(agentFolder(env), 'sessions')].flat(),
  (env, disk) =>
    [namedFolder(env, text(disk.json(join(agentFolder(env), 'settings.json')), 'sessionDir')) ?? []].flat(),
);
