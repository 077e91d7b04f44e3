// Seeded logs in the shapes of Claude Code's and Codex's. Their text is cut from the checkout's own dependencies, so the
// vocabulary is that of real code and docs. As in real logs, tool output is most of the text and is stored twice.

import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CHECKOUT } from '../checkout.ts';
import type { Random } from './random.ts';

const SOURCE_BYTES = 48 * 1024 * 1024;

/** Each of these is in about one conversation in a hundred. */
export const NEEDLES = ['reconcileLedgerEntries', 'src/billing/invoice_rounding.ts', '数据库连接超时'];

function sources(): string[] {
  const root = join(CHECKOUT, 'node_modules');
  const paths = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((path) => /\.(md|ts|js)$/.test(path));
  const texts: string[] = [];
  let bytes = 0;
  for (const path of paths.sort()) {
    const stats = statSync(join(root, path));
    if (!stats.isFile() || stats.size < 4000 || stats.size > 200_000 || bytes > SOURCE_BYTES) continue;
    texts.push(readFileSync(join(root, path), 'utf8'));
    bytes += stats.size;
  }
  return texts;
}

interface Turn {
  prompt: string;
  tools: { command: string; output: string }[];
  reply: string;
}

interface Writer {
  id: string;
  cwd: string;
  uuid(): string;
  timestamp(): string;
}

function claudeRecords({ id, cwd, uuid, timestamp }: Writer): (turn: Turn) => object[] {
  let last: string | null = null;
  const record = (type: string, fields: object) => {
    const parentUuid = last;
    last = uuid();
    const common = {
      isSidechain: false,
      userType: 'external',
      cwd,
      sessionId: id,
      version: '2.1.358',
      gitBranch: 'main',
    };
    return { parentUuid, ...common, type, ...fields, uuid: last, timestamp: timestamp() };
  };
  const usage = {
    input_tokens: 9,
    cache_creation_input_tokens: 2000,
    cache_read_input_tokens: 80_000,
    output_tokens: 300,
  };
  const reply = (block: object) =>
    record('assistant', {
      message: { id: `msg_${uuid()}`, role: 'assistant', model: 'opus', content: [block], usage },
    });
  return ({ prompt, tools, reply: text }) => [
    record('user', { message: { role: 'user', content: prompt }, origin: { kind: 'human' } }),
    ...tools.flatMap(({ command, output }) => {
      const call = `toolu_${uuid()}`;
      const content = [{ tool_use_id: call, type: 'tool_result', content: output }];
      return [
        reply({ type: 'tool_use', id: call, name: 'Bash', input: { command } }),
        record('user', { message: { role: 'user', content }, toolUseResult: { stdout: output, stderr: '' } }),
      ];
    }),
    reply({ type: 'text', text }),
    record('system', { subtype: 'turn_duration', durationMs: 1000 }),
  ];
}

function codexRecords({ id, cwd, uuid, timestamp }: Writer): (turn: Turn) => object[] {
  const record = (type: string, payload: object) => ({ timestamp: timestamp(), type, payload });
  const header = [record('session_meta', { id, cwd, base_instructions: { text: 'Be helpful. '.repeat(1800) } })];
  const item = (fields: object, twin: object) => [
    record('response_item', twin),
    record('event_msg', { type: 'item_completed', thread_id: id, item: { id: uuid(), ...fields } }),
  ];
  const said = (type: string, text: string) =>
    item({ type, content: [{ text }] }, { type: 'message', content: [{ text }] });
  const usage = { input_tokens: 82_000, cached_input_tokens: 80_000, output_tokens: 300 };
  return ({ prompt, tools, reply }) => [
    ...header.splice(0),
    ...said('UserMessage', prompt),
    ...tools.flatMap(({ command, output }) => [
      record('token_usage_record', { response_id: uuid(), model: 'gpt', usage }),
      ...item(
        { type: 'CommandExecution', command, aggregated_output: output },
        { type: 'function_call_output', output },
      ),
    ]),
    ...said('AgentMessage', reply),
  ];
}

/** Their sizes are spread over a factor of a hundred. Gives the folders that hold them. */
export function writeConversations(home: string, random: Random, { count, bytes }: { count: number; bytes: number }) {
  const texts = sources();
  const spread = (least: number, factor: number) => Math.round(least * factor ** (random.below(1000) / 1000));
  const cut = (length: number) => {
    const text = random.pick(texts);
    const start = random.below(Math.max(1, text.length - length));
    return text.slice(start, start + length);
  };
  const hex = (digits: number) =>
    random
      .below(16 ** digits)
      .toString(16)
      .padStart(digits, '0');
  const uuid = () => `${hex(8)}-${hex(4)}-4${hex(3)}-8${hex(3)}-${hex(6)}${hex(6)}`;
  const weights = Array.from({ length: count }, () => spread(1, 100));
  const perWeight = bytes / weights.reduce((sum, weight) => sum + weight);
  const folders = [join(home, '.claude', 'projects'), join(home, '.codex', 'sessions')] as const;

  for (const [index, weight] of weights.entries()) {
    let time = Date.now() - random.below(90 * 86_400_000);
    const writer = {
      id: uuid(),
      cwd: join(home, `project-${index % 20}`),
      uuid,
      timestamp: () => new Date(time++).toISOString(),
    };
    const claude = index % 3 > 0;
    const recordsOf = (claude ? claudeRecords : codexRecords)(writer);
    const lines: string[] = [];
    let needle = NEEDLES[index % 100] ?? '';
    for (let size = 0; size < weight * perWeight; needle = '') {
      const tools = Array.from({ length: random.below(8) }, () => ({
        command: cut(80),
        output: cut(spread(100, 200)),
      }));
      for (const record of recordsOf({
        prompt: cut(spread(30, 30)),
        tools,
        reply: `${cut(spread(100, 30))} ${needle}`,
      }))
        size += lines[lines.push(`${JSON.stringify(record)}\n`) - 1]?.length ?? 0;
    }
    const path = claude
      ? join(folders[0], `-project-${index % 20}`, `${writer.id}.jsonl`)
      : join(folders[1], '2027', '01', `${10 + (index % 20)}`, `rollout-2027-01-01T00-00-00-${writer.id}.jsonl`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, lines.join(''));
  }
  return folders;
}
