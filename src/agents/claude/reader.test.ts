import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startIndex } from '../../../tests/rig/index-of-logs.ts';
import { claudeLog } from '../../../tests/rig/logs.ts';

test("an advisor's answer is shown and found, and a block of an unknown kind is counted", async () => {
  const { HOME, messages, found, notUnderstood } = startIndex('claude');
  const content = [
    { type: 'server_tool_use', id: 'a', name: 'advisor', input: {} },
    { type: 'advisor_tool_result', tool_use_id: 'a', content: { type: 'advisor_result', text: 'Use a mutex.' } },
    { type: 'web_search_tool_result', tool_use_id: 'b', content: { type: 'search_error', error_code: 'busy' } },
    { type: 'hologram' },
  ];
  const { id } = claudeLog(join(HOME, '.claude'), '/app').user('help').reply('', { content });
  expect(await messages(id)).toMatchObject([
    { kind: 'user' },
    { kind: 'call', call: 'a', tool: 'advisor' },
    { kind: 'result', call: 'a', text: 'Use a mutex.', failed: false },
    { kind: 'result', text: 'busy', failed: true },
  ]);
  expect(await found('mutex')).toEqual([id]);
  expect(await notUnderstood()).toMatchObject([{ records: 1, kinds: ['hologram'] }]);
});

test('a rewind is followed when a command is the next thing typed', async () => {
  const { HOME, messages } = startIndex('claude');
  const firsts = [
    ['<command-name>/goal</command-name>', {}, ['/goal']],
    ['<bash-input>ls</bash-input>', {}, ['! ls']],
    ['<local-command-caveat>…</local-command-caveat>', { isMeta: true }, []],
  ];
  for (const [words, fields, shown] of firsts) {
    const log = claudeLog(join(HOME, '.claude'), '/app').user('kept').reply('Yes.');
    const parentUuid = log.last;
    log.user('abandoned').reply('No.');
    log.user(words, { parentUuid, ...fields }).user('instead');
    expect((await messages(log.id)).map(({ text }) => text)).toEqual(['kept', 'Yes.', ...shown, 'instead']);
  }
});

test("what cannot be counted is reported, in a subagent's log too", async () => {
  const { append, list, notUnderstood } = startIndex('claude');
  const reply = { type: 'assistant', message: { id: 'm', content: [], usage: { output_tokens: 1e15 } } };
  append('.claude/projects/-app/parent/subagents/agent-a.jsonl', { type: 'hologram' }, { type: 'hologram' }, reply);
  expect(await list()).toEqual([]);
  expect(await notUnderstood()).toMatchObject([{ logs: 0, records: 3, kinds: ['hologram', 'damaged'] }]);
});
