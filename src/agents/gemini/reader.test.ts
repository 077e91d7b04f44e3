import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { startIndex } from '../../../tests/rig/index-of-logs.ts';

test('a conversation is what its changes add up to, whenever it is read', async () => {
  const { append, messages } = startIndex('gemini', { GEMINI_CLI_HOME: '~/moved' });
  const change = fc.constantFrom('add', 'add', 'replace', 'remove', 'rewind');
  const steps = fc.array(fc.record({ change, target: fc.nat(), read: fc.boolean() }), { maxLength: 30, size: 'max' });
  const property = fc.asyncProperty(steps, async (steps) => {
    const sessionId = randomUUID();
    const write = (record) => append(`moved/.gemini/tmp/app/chats/session-${sessionId}.jsonl`, record);
    const kept = [{ id: 'first', type: 'user', content: 'first' }];
    write({ sessionId, kind: 'main' });
    write(kept[0]);
    for (const [number, { change, target, read }] of steps.entries()) {
      const place = change === 'add' ? kept.length : 1 + (target % kept.length);
      const id = kept[place]?.id ?? `${number}`;
      if (change === 'remove') write({ $patch: { removeIds: kept.splice(place, 1).map(({ id }) => id) } });
      else if (change === 'rewind') write({ $rewindTo: kept.splice(place)[0]?.id ?? 'unknown' });
      else {
        kept[place] = { id, type: 'gemini', content: `reply ${number}` };
        write(kept[place]);
      }
      if (read) await messages(sessionId);
    }
    expect((await messages(sessionId)).map(({ text }) => text)).toEqual(kept.map(({ content }) => content));
  });
  await fc.assert(property, { numRuns: 60 });
});

test('cached tokens are not input, thoughts are output, and the registry gives the directory', async () => {
  const { append, spent } = startIndex('gemini');
  const tokens = { input: 100, cached: 60, output: 7, thoughts: 3, tool: 0 };
  append('.gemini/projects.json', { projects: { '/app': 'app' } });
  append('.gemini/tmp/app/chats/a.jsonl', { sessionId: 'a' }, { id: '1', type: 'gemini', model: 'flash', tokens });
  expect(await spent()).toMatchObject([{ cwd: '/app', model: 'flash', input: 40, cacheRead: 60, output: 10 }]);
});
