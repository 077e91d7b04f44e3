import { expect, test } from 'vitest';
import { startIndex } from '../../../tests/rig/index-of-logs.ts';

const message = (role, ...content) => ({
  type: 'message',
  timestamp: '2027-01-02T10:00:00Z',
  message: { role, content },
});
const words = (text) => ({ type: 'text', text });

test('logs written from its documentation are read, counted and left as they were', async () => {
  const { append, list, messages, spent, fingerprint } = startIndex('droid', { FACTORY_HOME_OVERRIDE: '~/moved' });
  const write = (id, start, ...records) => {
    const name = `moved/.factory/sessions/-app/${id}`;
    append(`${name}.jsonl`, { type: 'session_start', id, cwd: '/app', ...start }, ...records);
    const tokenUsage = { inputTokens: 10, outputTokens: 4, thinkingTokens: 1, cacheReadTokens: 7 };
    append(`${name}.settings.json`, { model: 'glm', tokenUsage });
  };
  write(
    'root',
    { title: 'New Session' },
    message('user', words('<system-reminder>The date</system-reminder>'), words('List it')),
    message('assistant', { type: 'tool_use', id: 'a', name: 'Execute', input: { command: 'ls' } }),
    message('user', { type: 'tool_result', tool_use_id: 'a', content: 'no', is_error: true }),
    { type: 'todo_state' },
  );
  write('child', { callingSessionId: 'root' }, message('user', words('A task')));
  const before = fingerprint();

  expect(await list()).toMatchObject([{ id: 'root', title: 'List it', cwd: '/app' }]);
  expect(await messages('root')).toMatchObject([
    { kind: 'user', text: 'List it' },
    { kind: 'call', call: 'a', text: 'ls' },
    { kind: 'result', call: 'a', failed: true },
  ]);
  const uses = await spent();
  const total = (kind) => uses.reduce((sum, use) => sum + use[kind], 0);
  expect(['input', 'output', 'cacheRead'].map(total)).toEqual([20, 10, 14]);
  expect(uses).toContainEqual(expect.objectContaining({ day: '2027-01-02', model: 'glm', costUsd: null }));
  expect(fingerprint()).toEqual(before);
});
