import { createHash, randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { startIndex } from '../../../tests/rig/index-of-logs.ts';

test('a conversation is what its changes add up to, whenever it is read', async () => {
  const { append, messages } = startIndex('gemini', { GEMINI_CLI_HOME: '~/moved' });
  const change = fc.constantFrom('add', 'add', 'replace', 'rewind');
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
      if (change === 'rewind') write({ $rewindTo: kept.splice(place)[0]?.id ?? 'unknown' });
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

test('what the model is made to forget stays in the transcript and in search, and nothing is there twice', async () => {
  const { append, messages, found } = startIndex('gemini');
  const change = fc.constantFrom('say', 'say', 'fail', 'compact', 'rewrite', 'rewind', 'load');
  const steps = fc.array(fc.record({ change, target: fc.nat(), read: fc.boolean() }), { maxLength: 14, size: 'max' });
  const property = fc.asyncProperty(steps, async (steps) => {
    const sessionId = randomUUID();
    const write = (record) => append(`.gemini/tmp/app/chats/session-${sessionId}.jsonl`, record);
    const message = (type, content, model = undefined) => {
      const id = randomUUID();
      write({ id, type, content, model });
      return id;
    };
    const shown = [];
    const turn = (text, model) => ({ text, ids: [message('user', text), message('gemini', `${text}!`, model)] });
    const say = (text) => {
      shown.push(text, `${text}!`);
      return turn(text, 'flash');
    };
    write({ sessionId });
    let summary = [];
    let remembered = [say('first')];
    for (const [number, { change, target, read }] of steps.entries()) {
      const [text, from] = [`said${number}x`, target % (remembered.length + 1)];
      if (change === 'say') remembered.push(say(text));
      else if (change === 'fail') {
        write({ $patch: { removeIds: [message('user', text)] } });
        shown.push(text);
      } else if (change === 'rewind') {
        if (!remembered[from] || remembered[from].text === 'first') continue;
        write({ $rewindTo: remembered[from].ids[0] });
        shown.splice(shown.indexOf(remembered.splice(from)[0].text));
      } else if (change === 'load') {
        const removeIds = [...summary.splice(0), ...remembered.flatMap(({ ids }) => ids)];
        remembered = [turn(text, undefined)];
        write({ $patch: { removeIds } });
        shown.push(text, `${text}!`);
      } else if (remembered.length > 0) {
        const removeIds = [...summary, ...remembered.flatMap(({ ids }) => ids)];
        const reply = 'Got it. Thanks for the additional context!';
        summary = change === 'compact' ? [message('user', '<state_snapshot>'), message('gemini', reply)] : [];
        remembered = remembered.slice(change === 'compact' ? from : 0).map(({ text }) => turn(text, undefined));
        if (read) await messages(sessionId);
        write({ $patch: { removeIds } });
        shown.push('Conversation compacted');
      }
      if (read) await messages(sessionId);
    }
    expect((await messages(sessionId)).map(({ text }) => text)).toEqual(shown);
    expect(await found(shown.findLast((text) => text.endsWith('!')))).toContain(sessionId);
  });
  await fc.assert(property, { numRuns: 40 });
});

test('cached tokens are not input, thoughts are output, and the registry gives the directory', async () => {
  const { append, spent } = startIndex('gemini');
  const tokens = { input: 100, cached: 60, output: 7, thoughts: 3, tool: 0 };
  append('.gemini/projects.json', { projects: { '/app': 'app' } });
  append('.gemini/tmp/app/chats/a.jsonl', { sessionId: 'a' }, { id: '1', type: 'gemini', model: 'flash', tokens });
  expect(await spent()).toMatchObject([{ cwd: '/app', model: 'flash', input: 40, cacheRead: 60, output: 10 }]);
});

test('a conversation in one JSON document is followed, and gives way to the lines that it is turned into', async () => {
  const { append, write, list, messages, found, spent, notUnderstood } = startIndex('gemini');
  const said = [{ id: '1', type: 'user', content: 'marmalade' }];
  const hashed = `.gemini/tmp/${createHash('sha256').update('/app').digest('hex')}/chats/session-a.json`;
  const save = (name) => write(name, `\ufeff${JSON.stringify({ sessionId: 'old', messages: said }, null, 2)}`);
  append('.gemini/projects.json', { projects: { '/app': 'app' } });
  save(hashed);
  expect(await list()).toMatchObject([{ id: 'old', title: 'marmalade', cwd: '/app' }]);
  said.push({ id: '2', type: 'gemini', content: 'toast', tokens: { output: 7 } });
  save(hashed);
  expect(await found('toast')).toEqual(['old']);
  save('.gemini/tmp/app/chats/session-a.json');
  expect(await list()).toHaveLength(1);
  append('.gemini/tmp/app/chats/session-a.jsonl', { sessionId: 'old' }, ...said, {
    id: '3',
    type: 'user',
    content: 'tea',
  });
  expect(await list()).toHaveLength(1);
  expect((await messages('old')).map(({ text }) => text)).toEqual(['marmalade', 'toast', 'tea']);
  expect(await spent()).toMatchObject([{ output: 7 }]);
  expect(await notUnderstood()).toEqual([]);
});
