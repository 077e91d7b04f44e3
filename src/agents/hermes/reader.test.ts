import { expect, test } from 'vitest';
import { startIndex } from '../../../tests/rig/index-of-logs.ts';
import { hermes } from './adapter.ts';

const schema = (moreOfMessages = '') => `
  CREATE TABLE sessions (id PRIMARY KEY, source, model, model_config, parent_session_id, end_reason, cwd, title, started_at,
    message_count, input_tokens, output_tokens, estimated_cost_usd);
  CREATE TABLE messages (id INTEGER PRIMARY KEY, session_id, role, content TEXT, tool_call_id, tool_calls, timestamp ${moreOfMessages})`;

test('a database built from its source is read as chains of sessions, and left as it was', async () => {
  const { database, list, messages, spent, fingerprint } = startIndex('hermes');
  const state = database('.hermes/state.db', schema(', active DEFAULT 1, compacted DEFAULT 0'));
  let clock = 1_800_000_000;
  const session = (id, fields, ...rows) => {
    const usage = { model: 'm', input_tokens: 10, output_tokens: 1, estimated_cost_usd: 0.25 };
    state.insert('sessions', { id, started_at: clock++, cwd: '/app', ...usage, ...fields });
    for (const row of rows) state.insert('messages', { session_id: id, role: 'user', timestamp: clock++, ...row });
  };
  const child = (mark) => ({ parent_session_id: 'root', model_config: { [mark]: 'root' } });
  session(
    'root',
    { end_reason: 'compression', title: 'Listing' },
    { content: '\0json:[{"type":"text","text":"List it"}]', active: 0, compacted: 1 },
    { content: 'Taken back', active: 0 },
    { role: 'assistant', tool_calls: [{ id: 'a', function: { name: 'terminal', arguments: '{"command":"ls"}' } }] },
    { role: 'tool', tool_call_id: 'a', content: { output: 'no', exit_code: 2 } },
  );
  session('delegate', child('_delegate_from'), { content: 'A task' });
  session('branch', child('_branched_from'), { content: 'Aside' });
  session('tip', { parent_session_id: 'root' }, { content: 'Go on' });
  session('empty', { input_tokens: 0, output_tokens: 0 });
  state.close();
  const before = fingerprint();

  expect(await list()).toMatchObject([
    { id: 'tip', title: 'Listing', cwd: '/app' },
    { id: 'branch', title: 'Aside' },
  ]);
  expect(await messages('tip')).toMatchObject([
    { kind: 'user', text: 'List it' },
    { kind: 'call', call: 'a', tool: 'terminal', text: 'ls' },
    { kind: 'result', call: 'a', text: 'no', failed: true },
    { kind: 'user', text: 'Go on' },
  ]);
  expect(await spent()).toMatchObject([{ input: 40, output: 4, costUsd: 1, model: 'm' }]);
  expect(fingerprint()).toEqual(before);
});

test("a profile's conversation, in an older schema, resumes in that profile", async () => {
  const { database, list } = startIndex('hermes', { HERMES_HOME: '~/moved' });
  const state = database('moved/profiles/work/state.db', schema());
  state.insert('sessions', { id: 'one' });
  state.insert('messages', { session_id: 'one', role: 'user', content: 'Hello' });
  const [{ id, path }] = await list();
  const flags = ['-p', 'other', '--yolo', ...hermes.resume({ id, log: path, cwd: '/' })];
  expect(hermes.arguments({ flags })).toEqual(['--yolo', '--profile', 'work', '--resume=one']);
});
