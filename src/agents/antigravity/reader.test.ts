import { expect, test } from 'vitest';
import { startIndex } from '../../../tests/rig/index-of-logs.ts';

const ROOT = '.gemini/antigravity-cli';
const SCHEMA = `CREATE TABLE conversation_summaries (
  conversation_id, title DEFAULT '', preview DEFAULT '', workspace_uris, last_modified_time, nesting_depth DEFAULT 0)`;

test('files written from reports of it are read, also where its index lags, and left as they were', async () => {
  const { append, database, list, messages, warnings, fingerprint } = startIndex('antigravity');
  const transcript = (id, name, ...steps) =>
    append(`${ROOT}/brain/${id}/.system_generated/logs/${name}.jsonl`, ...steps);
  const prompt = (text) => ({
    step_index: 0,
    type: 'USER_INPUT',
    created_at: '2026-09-26T09:00:00Z',
    content: `<USER_REQUEST>\n${text}\n</USER_REQUEST>\n<ADDITIONAL_METADATA>The time</ADDITIONAL_METADATA>`,
  });
  const result = (status, content) => ({ step_index: 2, source: 'MODEL', type: 'RUN_COMMAND', status, content });
  const calls = [{ name: 'run_command', args: { CommandLine: 'ls' } }];
  transcript('indexed', 'transcript', prompt('Cut short'));
  transcript(
    'indexed',
    'transcript_full',
    prompt('List it'),
    { step_index: 1, source: 'MODEL', type: 'PLANNER_RESPONSE', tool_calls: calls },
    result('RUNNING', 'a'),
    result('DONE', 'a b'),
    { step_index: 3, source: 'SYSTEM', type: 'CHECKPOINT', content: 'x' },
  );
  transcript('lagging', 'transcript', prompt('Not indexed'));
  transcript('child', 'transcript', prompt('A task'));
  database(`${ROOT}/conversations/opaque.db`, 'CREATE TABLE steps (payload)').close();
  append(`${ROOT}/history.jsonl`, { conversationId: 'opaque', display: 'Only typed', workspace: '/typed' });
  append(`${ROOT}/cache/last_conversations.json`, { '/last': 'lagging' });
  const summaries = database(`${ROOT}/conversation_summaries.db`, SCHEMA);
  const row = { workspace_uris: ['file:///my%20app'], last_modified_time: '2026-09-26 10:00:00.000000000+00:00' };
  summaries.insert('conversation_summaries', { ...row, conversation_id: 'indexed', title: 'Listing' });
  summaries.insert('conversation_summaries', { ...row, conversation_id: 'child', nesting_depth: 1 });
  summaries.insert('conversation_summaries', { ...row, conversation_id: 'deleted', title: 'Gone' });
  summaries.close();
  const before = fingerprint();

  expect(await list()).toMatchObject([
    { id: 'opaque', title: 'Only typed', cwd: '/typed' },
    { id: 'indexed', title: 'Listing', cwd: '/my app', updatedAt: Date.parse('2026-09-26T10:00:00Z') },
    { id: 'lagging', title: 'Not indexed', cwd: '/last' },
  ]);
  expect(await messages('indexed')).toMatchObject([
    { kind: 'user', text: 'List it' },
    { kind: 'call', call: '2', text: 'ls' },
    { kind: 'result', call: '2', text: 'a b', failed: false },
  ]);
  expect([await messages('opaque'), await warnings()]).toEqual([[], []]);
  expect(fingerprint()).toEqual(before);
});
