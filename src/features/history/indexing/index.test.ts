import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { startIndex } from '../../../../tests/rig/index-of-logs.ts';
import { claudeLog } from '../../../../tests/rig/logs.ts';
import { Matcher, termsOf } from '../../../protocol/search.ts';

function start() {
  const { index, homes, HOME } = startIndex('claude');
  return { index, homes, log: (cwd = '/project') => claudeLog(join(HOME, '.claude'), cwd) };
}

test('a conversation is the path back from its last prompt, however it branches and whenever it is read', async () => {
  const { index, homes, log } = start();
  const steps = fc.array(fc.record({ parent: fc.option(fc.nat(), { freq: 2 }), read: fc.boolean() }), {
    maxLength: 90,
    size: 'max',
  });
  const property = fc.asyncProperty(steps, async (steps) => {
    const { id: conversation, ...file } = log();
    const turns = [{ last: file.user('0').reply('0').last, path: ['0', '0'] }];
    for (const [number, { parent, read }] of steps.entries()) {
      const from = turns.at(parent === null ? -1 : parent % turns.length);
      const text = `${number + 1}`;
      turns.push({
        last: file.user(text, { parentUuid: from.last }).reply(text).last,
        path: [...from.path, text, text],
      });
      if (read) await index.page({ conversation, homes, where: 'start' });
    }
    await index.list({ homes, wait: 'indexed', folders: null });
    let page = await index.page({ conversation, homes, where: 'end' });
    const entries = page.entries;
    while (page.hasEarlier) {
      page = await index.page({ conversation, homes, where: { before: entries[0].position } });
      entries.unshift(...page.entries);
    }
    expect(entries.map(({ messages }) => messages[0].text)).toEqual(turns.at(-1).path);
  });
  await fc.assert(property, { numRuns: 25 });
});

test('the index and the highlighter agree on what a query finds', async () => {
  const { index, homes, log } = start();
  const unit = fc.constantFrom(
    'ab',
    'abc',
    'Abcd',
    'ABC',
    'É',
    '7',
    '世',
    '界',
    '한',
    ' ',
    ' ',
    '_',
    '/',
    '"',
    '*',
    '(',
    '-',
    'OR',
  );
  const texts = fc.sample(fc.string({ unit, minLength: 1, maxLength: 12 }), { numRuns: 150, seed: 1 });
  const ids = texts.map((text) => log().user('…').reply(text).id);
  await index.list({ homes, wait: 'indexed', folders: null });
  await fc.assert(
    fc.asyncProperty(fc.string({ unit, maxLength: 4 }), async (query) => {
      const { rows } = await index.search({ homes, wait: 'known', folders: null, query, limit: 1000 });
      const matcher = new Matcher(termsOf(query));
      expect(rows.map(({ row }) => row.id).sort()).toEqual(ids.filter((_, n) => matcher.matches(texts[n])).sort());
    }),
    { numRuns: 300 },
  );
});

test('a word is found from any capital inside a name, and the whole name in any letter case', async () => {
  const { found, HOME } = startIndex('claude');
  const { id } = claudeLog(join(HOME, '.claude'), '/app')
    .user('…')
    .reply('parseConfigFile(new HTTPServer, utf8Decode)');
  for (const query of ['Config', 'conf', 'configfile', 'parseconfig', 'server decode', 'HTTP'])
    expect(await found(query), query).toEqual([id]);
  for (const query of ['onfig', '"config"', 'file_server']) expect(await found(query), query).toEqual([]);
  expect(new Matcher(termsOf('config parse')).marks('a parseConfig')).toEqual([
    [2, 7],
    [7, 13],
  ]);
});

test('a command that the model answers is a title, and forks are told from their original', async () => {
  const { list, HOME } = startIndex('claude');
  const log = () => claudeLog(join(HOME, '.claude'), '/app');
  const command = (name, words) => `<command-name>${name}</command-name>\n<command-args>${words}</command-args>`;
  const goal = (file) =>
    file.user(command('/model', 'opus'), { uuid: 'first' }).user(command('/goal', 'fix the cart')).reply('On it.');
  log().user(command('/model', 'opus')).user('typed').reply('Yes.');
  const original = goal(log());
  const compaction = { type: 'system', subtype: 'compact_boundary', uuid: 'compaction' };
  original.add(compaction);
  await list();
  goal(log());
  await list();
  log().add(compaction).user('/goal fix the cart');
  expect((await list()).map(({ title, forkOf }) => [title, forkOf]).sort()).toEqual([
    ['/goal fix the cart', null],
    ['Fork 2: /goal fix the cart', original.id],
    ['Fork: /goal fix the cart', original.id],
    ['typed', null],
  ]);
});

test("an advisor's tokens count once, under its own model", async () => {
  const { spent, HOME } = startIndex('claude');
  const own = { input_tokens: 10, output_tokens: 5 };
  const advisor = { type: 'advisor_message', model: 'advisor', input_tokens: 4000, output_tokens: 1000 };
  const message = { id: 'one', usage: { ...own, iterations: [{ type: 'message', ...own }, advisor] } };
  claudeLog(join(HOME, '.claude'), '/app').user('a').reply('b', message).reply('c', message);
  expect((await spent()).map(({ model, input, output }) => [model, input, output]).sort()).toEqual([
    ['advisor', 4000, 1000],
    ['claude-test', 10, 5],
  ]);
});

test("a workspace's list follows its own logs, and loses none of another directory's", async () => {
  const { index, homes, log } = start();
  const titles = async (folders) =>
    (await index.list({ homes, wait: 'indexed', folders })).rows.map(({ title }) => title).sort();
  const [own, other] = [log('/own').user('a'), log('/other').user('b')];
  expect(await titles(null)).toEqual(['a', 'b']);
  own.title('own');
  other.title('other');
  log('/own/inside').user('new');
  expect(await titles(['/own'])).toEqual(['new', 'own']);
  expect((await index.list({ homes, wait: 'known', folders: null })).rows).toHaveLength(3);
  expect(await titles(['/other'])).toEqual(['other']);
});

test("a reply that is repeated or forked counts once, as does a parent's running cost", async () => {
  const { index, homes, log } = start();
  const cost = (totalCostUSD) => `${JSON.stringify({ type: 'cost-state', totalCostUSD })}\n`;
  const shared = (file) => file.user('a').reply('one', { id: 'first' }).reply('more', { id: 'first' });
  shared(log('/parent')).raw(cost(1)).reply('two').raw(cost(4)).raw(cost(4));
  shared(log('/fork')).reply('three').raw(cost(6));
  const { spent } = await index.spending({ homes, wait: 'indexed', since: 0, timeZone: 'UTC' });
  const total = (name, cwd) => spent.reduce((sum, row) => sum + (!cwd || row.cwd === cwd ? row[name] : 0), 0);
  expect([total('output'), total('cacheRead'), total('costUsd', '/parent'), total('costUsd', '/fork')]).toEqual([
    15, 300, 4, 5,
  ]);
});
