import { randomUUID } from 'node:crypto';
import { readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { startIndex } from '../../../tests/rig/index-of-logs.ts';

let clock = Date.parse('2027-01-01');
const record = (type, payload) => ({ timestamp: new Date(clock++).toISOString(), type, payload });
const event = (type, fields = {}) => record('event_msg', { type, ...fields });
const header = (id, fields = {}) => record('session_meta', { id, cwd: '/app', ...fields });
const item = (type, fields) => event('item_completed', { item: { type, ...fields } });
const response = (payload) => record('response_item', payload);
const message = (role, text) => ({ type: 'message', role, content: [{ text }] });
const call = (call_id, name, input) => ({ type: 'function_call', call_id, name, arguments: JSON.stringify(input) });
const output = (call_id, output) => ({ type: 'function_call_output', call_id, output });
const turn = (text) => [response(message('user', text)), item('UserMessage', { content: [{ text }] })];
const nameOf = (id) => `.codex/sessions/2027/01/01/rollout-2027-01-01T00-00-00-${id}.jsonl`;
const brief = (messages) => messages.map(({ kind, text, failed }) => `${kind}${failed ? ' failed' : ''}: ${text}`);

/** A zstd frame of one block that is stored as it is. */
function packed(bytes) {
  const start = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x58, 0, 0, 0]);
  start.writeUIntLE(bytes.length * 8 + 1, 6, 3);
  return Buffer.concat([start, bytes]);
}

test('each format gives the same conversation, with nothing twice', async () => {
  const { append, write, list, messages, found, notUnderstood } = startIndex('codex');
  const context = message('user', '<environment_context>\n<cwd>/app</cwd>\n</environment_context>');
  const [prompt, reply] = [message('user', 'build it'), message('assistant', 'It failed.')];
  const old = [
    call('c', 'shell', { command: ['bash', '-lc', 'make'] }),
    output('c', JSON.stringify({ output: 'no_rule', metadata: { exit_code: 2 } })),
  ];
  const newer = [
    call('c', 'exec_command', { cmd: 'make' }),
    output('c', 'Chunk ID: 1\nWall time: 0 seconds\nProcess exited with code 2\nOutput:\nno_rule'),
  ].map(response);
  const command = item('CommandExecution', { id: 'c', command: ['make'], aggregated_output: 'no_rule', exit_code: 2 });
  const withItems = (id, ...tools) => [
    header(id, { history_mode: 'paginated' }),
    ...turn('build it'),
    ...tools,
    item('AgentMessage', { content: reply.content }),
    response(reply),
  ];
  const formats = [
    (id) => [{ id, instructions: null }, { record_type: 'state' }, context, prompt, ...old, reply],
    (id) => [header(id), ...[context, prompt, ...old, reply].map(response)],
    (id) => [
      header(id),
      response(prompt),
      event('user_message', { message: 'build it' }),
      newer[0],
      event('exec_command_end', { call_id: 'c', aggregated_output: 'no_rule' }),
      newer[1],
      event('agent_message', { message: 'It failed.' }),
      response(reply),
    ],
    (id) => withItems(id, ...newer),
    (id) => withItems(id, newer[0], command, newer[1]),
    (id) => withItems(id, ...newer, command),
    (id) => withItems(id, response(call('script', 'exec', 'code')), command, response(output('script', 'done'))),
  ];
  for (const format of formats) {
    const [plain, compressed] = [randomUUID(), randomUUID()];
    append(nameOf(plain), ...format(plain));
    write(
      `${nameOf(compressed)}.zst`,
      packed(
        Buffer.from(
          format(compressed)
            .map((one) => JSON.stringify(one))
            .join('\n'),
        ),
      ),
    );
  }
  write(
    '.codex/sessions/rollout-2025-04-17-a.json',
    JSON.stringify({ session: { id: 'a' }, items: [context, prompt, ...old, reply] }),
  );

  const rows = await list();
  expect(rows.map(({ title, cwd }) => `${title} ${cwd}`)).toEqual(Array(15).fill('build it /app'));
  for (const { id } of rows)
    expect(brief(await messages(id))).toEqual([
      'user: build it',
      'call: make',
      'result failed: no_rule',
      'assistant: It failed.',
    ]);
  expect(await found('no_rule')).toHaveLength(15);
  expect(await notUnderstood()).toEqual([]);
});

test('a question, its answer, a patch and a goal are shown', async () => {
  const { append, list, messages } = startIndex('codex');
  const id = randomUUID();
  const goal = event('thread_goal_updated', { goal: { objective: 'fix the cart' } });
  const questions = [{ question: 'Which colour?', options: [{ label: 'Red', description: 'Warm' }] }];
  const input = '*** Begin Patch\n*** Update File: a.ts\n@@\n-old\n+new\n*** End Patch';
  append(
    nameOf(id),
    header(id, { history_mode: 'paginated' }),
    goal,
    response(call('q', 'request_user_input', { questions })),
    response(output('q', JSON.stringify({ answers: { colour: { answers: ['Red'] } } }))),
    response({ type: 'custom_tool_call', call_id: 'p', name: 'apply_patch', input }),
    goal,
  );
  expect(await list()).toMatchObject([{ title: '/goal fix the cart' }]);
  expect(await messages(id)).toMatchObject([
    { kind: 'notice' },
    { tool: 'Question', text: 'Which colour?\n- Red: Warm' },
    { kind: 'result', text: 'Red' },
    { tool: 'Edit', text: 'a.ts', diff: '@@\n-old\n+new' },
  ]);
});

test('through any rewinds and forks, each conversation is one row that shows and finds its last path', async () => {
  const step = fc.record({ action: fc.constantFrom('say', 'say', 'rewind', 'fork'), which: fc.nat(), keep: fc.nat() });
  const property = fc.asyncProperty(fc.array(step, { maxLength: 12, size: 'max' }), async (steps) => {
    const { append, HOME, list, messages, found } = startIndex('codex');
    const conversations = [];
    const say = (conversation, text) => {
      append(conversation.name, ...turn(text));
      const end = { thread_id: conversation.file, end_byte_offset: statSync(join(HOME, conversation.name)).size };
      conversation.path.push({ text, end });
    };
    const begin = (id, file, path, forked_from_id) => {
      const name = nameOf(file === id ? id : `${id}_${file}`);
      append(name, header(id, { history_mode: 'paginated', history_base: path.at(-1)?.end, forked_from_id }));
      return { id, file, name, path };
    };
    const first = randomUUID();
    conversations.push(begin(first, first, [], undefined));
    say(conversations[0], 'start');
    for (const [number, { action, which, keep }] of steps.entries()) {
      const from = conversations[which % conversations.length];
      const [fresh, kept] = [randomUUID(), from.path.slice(0, keep % (from.path.length + 1))];
      if (action === 'say') say(from, `said${number}x`);
      else if (action === 'rewind') Object.assign(from, begin(from.id, fresh, kept, undefined));
      else if (kept.length > 0) conversations.push(begin(fresh, fresh, kept, from.id));
      expect(brief(await messages(from.id))).toEqual(from.path.map(({ text }) => `user: ${text}`));
    }
    const rows = await list();
    expect(rows.map(({ id }) => id).sort()).toEqual(conversations.map(({ id }) => id).sort());
    expect(new Set(rows.map(({ title }) => title)).size).toBe(rows.length);
    for (const word of ['start', ...steps.map((_, number) => `said${number}x`)]) {
      const has = ({ id, path }) =>
        path.some(({ text }) => text === word) || rows.find((row) => row.id === id).title.includes(word);
      expect((await found(word)).sort()).toEqual(
        conversations
          .filter(has)
          .map(({ id }) => id)
          .sort(),
      );
    }
  });
  await fc.assert(property, { numRuns: 20 });
});

test('a rollback takes back prompts, whichever turns they were in', async () => {
  const { append, messages } = startIndex('codex');
  const typed = (text) => [response(message('user', text)), event('user_message', { message: text })];
  const started = () => event('task_started', { turn_id: randomUUID() });
  const back = (num_turns) => event('thread_rolled_back', { num_turns });
  const logs = {
    'turns are not logged': [...typed('kept'), ...typed('a'), back(1), ...typed('b'), ...typed('c'), back(2)],
    'a turn has no prompt': [started(), ...typed('kept'), started(), ...typed('a'), started(), back(1)],
    'a turn has two prompts': [started(), ...typed('kept'), started(), ...typed('a'), ...typed('b'), back(2)],
    'all is taken back': [...typed('a'), back(9), ...typed('kept')],
  };
  for (const [name, records] of Object.entries(logs)) {
    const id = randomUUID();
    append(nameOf(id), header(id), ...records, ...typed('instead'));
    expect(brief(await messages(id)), name).toEqual(['user: kept', 'user: instead']);
  }
});

test('a pin follows a rewind, and holds what was compressed', async () => {
  const { index, homes, append, write, HOME, list, messages } = startIndex('codex');
  const id = randomUUID();
  const path = join(HOME, nameOf(id));
  append(nameOf(id), header(id), ...turn('kept'));
  const history_base = { thread_id: id, end_byte_offset: statSync(path).size };
  append(nameOf(id), ...turn('abandoned '.repeat(100)));
  await index.pin({ conversation: id, homes, pinned: true });
  write(`${nameOf(id)}.zst`, packed(readFileSync(path)));
  rmSync(path);
  append(nameOf(`${id}_${randomUUID()}`), header(id, { history_base }), ...turn('instead'));
  await list();
  rmSync(join(HOME, '.codex'), { recursive: true });
  expect(await list()).toMatchObject([{ id, title: 'kept', copyOnly: true, forkOf: null }]);
  expect(brief(await messages(id))).toEqual(['user: kept', 'user: instead']);
});

test('equal running totals count in each conversation, and once where they are repeated or copied', async () => {
  const usage = (replies) => ({ input_tokens: 100 * replies, output_tokens: replies });
  const totals = (replies) =>
    event('token_count', { info: { total_token_usage: usage(replies), last_token_usage: usage(1) } });
  for (const turnId of [randomUUID, () => '0']) {
    const { append, spent } = startIndex('codex');
    const started = () => record('turn_context', { turn_id: turnId(), model: 'gpt' });
    const [one, other, fork] = [randomUUID(), randomUUID(), randomUUID()];
    const original = [header(one), started(), totals(1), started(), totals(1), totals(2)];
    append(nameOf(one), ...original);
    append(nameOf(other), header(other), started(), totals(1));
    append(nameOf(fork), header(fork, { forked_from_id: one }), ...original, started(), totals(2), totals(3));
    expect(await spent()).toMatchObject([{ input: 400, output: 4 }]);
  }
});

test('logs and records that are not understood are counted, and a broken archive is named', async () => {
  const { append, write, HOME, list, notUnderstood, warnings } = startIndex('codex');
  const [id, future] = [randomUUID(), randomUUID()];
  append(nameOf(id), header(id), ...turn('hello'), item('Hologram', {}), item('Hologram', {}), record('weather', {}));
  append(nameOf(future), { v: 9, body: 'hello' });
  write(`${nameOf(randomUUID())}.zst`, 'this is not compressed at all');
  expect(await list()).toHaveLength(1);
  const counts = {
    agent: 'codex',
    logs: 1,
    records: 3,
    kinds: ['Hologram', 'weather'],
    path: join(HOME, nameOf(future)),
  };
  expect(await notUnderstood()).toEqual([counts]);
  expect(await warnings()).toMatchObject([{ message: expect.stringMatching(/\.zst: invalid zstd data/) }]);
  write(nameOf(id), `${JSON.stringify(header(id))}\n`);
  expect(await notUnderstood()).toMatchObject([{ logs: 1, records: 0 }]);
});

test('a fork whose original was deleted shows its own messages, and is counted', async () => {
  const { append, HOME, list, messages, notUnderstood } = startIndex('codex');
  const [id, fork] = [randomUUID(), randomUUID()];
  const path = join(HOME, nameOf(id));
  append(nameOf(id), header(id), ...turn('inherited'));
  const history_base = { thread_id: id, end_byte_offset: statSync(path).size };
  append(nameOf(fork), header(fork, { history_base, forked_from_id: id }), ...turn('own'));
  expect(await notUnderstood()).toEqual([]);
  rmSync(path);
  expect(await list()).toMatchObject([{ id: fork }]);
  expect(brief(await messages(fork))).toEqual(['user: own']);
  expect(await notUnderstood()).toMatchObject([{ kinds: ['missing start'], path: join(HOME, nameOf(fork)) }]);
});

test('a token count that is no number is counted as damaged, and not as zero', async () => {
  const { append, spent, notUnderstood } = startIndex('codex');
  const id = randomUUID();
  const used = (response_id, input_tokens) =>
    record('token_usage_record', { response_id, usage: { input_tokens, output_tokens: 1 } });
  append(nameOf(id), header(id), ...turn('hello'), used('a', 10), used('b', '20'), used('c', null));
  expect(await spent()).toMatchObject([{ input: 10, output: 2 }]);
  expect(await notUnderstood()).toMatchObject([{ records: 1, kinds: ['damaged'] }]);
});

test('a log without one whole line is counted, and an empty one is not', async () => {
  const { write, notUnderstood } = startIndex('codex');
  write(nameOf(randomUUID()), '');
  write(nameOf(randomUUID()), '{"type":"session_meta","payl');
  write(`${nameOf(randomUUID())}.gz`, Buffer.from([0x1f, 0x8b, 8, 0]));
  expect(await notUnderstood()).toMatchObject([{ logs: 2, records: 0 }]);
});
