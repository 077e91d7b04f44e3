import { expect, test } from 'vitest';
import { startIndex } from '../../../tests/rig/index-of-logs.ts';

const usage = { input: 10, output: 5, cacheRead: 0, cacheWrite: 0, totalTokens: 15, cost: { total: 0.5 } };
const header = (id) => ({ type: 'session', version: 3, id, cwd: '/app' });
const entry = (id, parentId, role) => ({
  type: 'message',
  id,
  parentId,
  timestamp: '2027-01-01T00:00:00Z',
  message: { role, content: [{ type: 'text', text: id }], usage },
});
const turn = (name, parent) => [entry(`${name}?`, parent, 'user'), entry(`${name}!`, `${name}?`, 'assistant')];
const STARTED = '2027-01-01T00-00-00-000Z';

test('in a shared folder each agent takes its own logs, and a subagent counts once', async () => {
  const { append, list, spent } = startIndex(['pi', 'omp'], { PI_CODING_AGENT_SESSION_DIR: '~/shared' });
  const model = (fields) => ({ type: 'model_change', id: 'model', parentId: null, ...fields });
  const title = (title) => ({ type: 'title', title });
  append(`shared/${STARTED}_p.jsonl`, header('p'), model({ modelId: 'm' }), ...turn('p', 'model'));
  append(`shared/${STARTED}_o.jsonl`, title('Titled'), header('o'), ...turn('o', null));
  append(`shared/${STARTED}_old.jsonl`, header('old'), model({ model: 'mock/m' }), ...turn('old', 'model'));
  append(`shared/${STARTED}_o/Child.jsonl`, title(''), header('child'), ...turn('child', null));
  const rows = (await list()).map(({ home, id, title }) => `${home.agent} ${id} ${title}`);
  expect(rows.sort()).toEqual(['omp o Titled', 'omp old old?', 'pi p p?']);
  const costs = (await spent()).map(({ agent, costUsd }) => [agent, costUsd]);
  expect(Object.fromEntries(costs)).toEqual({ pi: 0.5, omp: 1.5 });
});

test("an abandoned branch is not shown but was paid for, and Pi's settings can move its logs", async () => {
  const { append, list, messages, spent } = startIndex('pi');
  append('.pi/agent/settings.json', { sessionDir: '~/elsewhere' });
  const named = { type: 'session_info', id: 'name', parentId: 'c!', name: 'Named' };
  append('elsewhere/a.jsonl', header('tree'), ...turn('a', null), ...turn('b', 'a!'), ...turn('c', 'a!'), named);
  expect(await list()).toMatchObject([{ title: 'Named' }]);
  expect((await messages('tree')).map(({ text }) => text)).toEqual(['a?', 'a!', 'c?', 'c!']);
  expect(await spent()).toMatchObject([{ output: 15 }]);
});

test('the first format, with no ids and no totalTokens, is read and counted', async () => {
  const { append, messages, spent, notUnderstood } = startIndex('pi');
  const old = (role, second) => ({
    type: 'message',
    timestamp: `2027-01-01T00:00:0${second}Z`,
    message: { role, content: [{ type: 'text', text: role }], model: 'm', usage: { ...usage, totalTokens: undefined } },
  });
  const compaction = { type: 'compaction', timestamp: '2027-01-01T00:00:04Z', usage };
  append(
    '.pi/agent/sessions/app/a.jsonl',
    header('old'),
    old('user', 1),
    old('assistant', 2),
    old('assistant', 3),
    compaction,
  );
  expect(await messages('old')).toHaveLength(4);
  expect(await spent()).toMatchObject([{ model: 'm', output: 15, costUsd: 1.5 }]);
  expect(await notUnderstood()).toEqual([]);
});

test("what a tool spent counts, a router's reply counts under the model that gave it, and zero is no cost", async () => {
  const { append, spent } = startIndex('pi');
  const record = (id, message) => ({ type: 'message', id, timestamp: '2027-01-01T00:00:00Z', message });
  append(
    '.pi/agent/sessions/app/a.jsonl',
    header('a'),
    record('1', { role: 'assistant', model: 'auto', responseModel: 'routed', usage }),
    record('2', { role: 'toolResult', usage }),
    record('3', { role: 'assistant', model: 'local', usage: { ...usage, cost: { total: 0 } } }),
  );
  const rows = (await spent()).map(({ model, costUsd, unpricedTokens }) => `${model} ${costUsd} ${unpricedTokens}`);
  expect(rows.sort()).toEqual(['local null 15', 'null 0.5 15', 'routed 0.5 15']);
});
