import { expect, test } from 'vitest';
import { startIndex } from '../../../tests/rig/index-of-logs.ts';

const update = (sessionUpdate, fields) => ({
  timestamp: 1_800_000_000,
  params: { update: { sessionUpdate, ...fields } },
});
const prompt = (promptIndex, text) => update('user_message_chunk', { content: { text }, _meta: { promptIndex } });

test('a rewind drops its turns, and a conversation with no summary is still listed', async () => {
  const { append, list, messages, spent } = startIndex('grok', { GROK_HOME: '~/moved' });
  const usage = { inputTokens: 100, cachedReadTokens: 60, outputTokens: 5, costUsdTicks: 2.5e9 };
  append(
    'moved/sessions/%2Fmy%20app/rewound/updates.jsonl',
    prompt(0, 'kept'),
    prompt(1, 'dropped'),
    prompt(1, 'dropped too'),
    update('turn_completed', { prompt_id: 'p', stop_reason: 'end_turn', usage }),
    update('rewind_marker', { target_prompt_index: 1 }),
    prompt(1, 'instead'),
  );
  expect(await list()).toMatchObject([{ id: 'rewound', cwd: '/my app', title: 'kept' }]);
  expect((await messages('rewound')).map(({ text }) => text)).toEqual(['kept', 'instead']);
  expect(await spent()).toMatchObject([{ input: 40, cacheRead: 60, costUsd: 0.25 }]);
});

test("a subagent counts by itself only if it outlived its parent's turn, whose usage otherwise includes it", async () => {
  const { append, spent } = startIndex('grok');
  const write = (id, ...records) => append(`.grok/sessions/%2Fapp/${id}/updates.jsonl`, ...records);
  const ended = (prompt_id, outputTokens) => update('turn_completed', { prompt_id, usage: { outputTokens } });
  const child = (event, child_session_id) => update(`subagent_${event}`, { child_session_id });
  write('root', child('spawned', 'quick'), child('spawned', 'slow'), child('finished', 'quick'), ended('a', 1 + 10));
  write('root', child('finished', 'slow'), ended('b', 1));
  write('quick', ended('c', 10));
  write('slow', ended('d', 100));
  expect(await spent()).toMatchObject([{ output: 112 }]);
});

test("each of a turn's models has its own tokens", async () => {
  const { append, spent } = startIndex('grok');
  const modelUsage = { large: { outputTokens: 1 }, small: { outputTokens: 9 } };
  const usage = { outputTokens: 10, costUsdTicks: 1e10, modelUsage };
  append('.grok/sessions/%2Fapp/a/updates.jsonl', update('turn_completed', { prompt_id: 'p', usage }));
  expect(await spent()).toMatchObject([
    { model: 'large', output: 1, costUsd: 1 },
    { model: 'small', output: 9, costUsd: null },
  ]);
});

test('a turn of many replies is not priced as one long prompt', async () => {
  const { append, spent } = startIndex('grok');
  const usage = { inputTokens: 1e6, modelUsage: { 'gemini-2.5-pro': {} } };
  append('.grok/sessions/%2Fapp/a/updates.jsonl', update('turn_completed', { prompt_id: 'p', usage }));
  expect(await spent()).toMatchObject([{ estimatedCostUsd: 1.25 }]);
});
