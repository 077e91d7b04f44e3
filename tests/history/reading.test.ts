import {
  closeSync,
  fstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Transcript } from '../../src/client/transcript.ts';
import { createInstance } from '../rig/instance.ts';
import { claudeLog } from '../rig/logs.ts';
import { startStandIn } from '../rig/stand-in.ts';

function start() {
  const instance = createInstance();
  return { instance, log: () => claudeLog(join(instance.home, '.claude'), instance.project) };
}

async function read(instance, subject) {
  const transcript = new Transcript((await instance.client()).api, subject);
  onTestFinished(() => transcript.close());
  const texts = () => transcript.getSnapshot().entries.flatMap(({ messages }) => messages.map(({ text }) => text));
  return { transcript, texts };
}

test('a transcript has tool calls and diffs, no abandoned branch, and no escape sequence', async () => {
  const { instance, log } = start();
  const conversation = log().user('start').reply('ready \x1b[31mred\x1b[0m \x1b]52;c;eA==\x07');
  const fork = conversation.last;
  conversation.user('cancelled').reply('wrong way').user('instead', { parentUuid: fork });
  conversation.tool('Edit', { file_path: 'a.ts', old_string: 'one\ntwo', new_string: 'one\n```' }, 'Edited');
  const markdown = await instance.ok('transcript', conversation.id);
  expect(markdown).toContain('**Edit**\n\n```\na.ts\n```\n\n````diff\n one\n-two\n+```\n````');
  expect(markdown).toContain('ready red');
  expect(markdown).not.toMatch(/cancelled|wrong way|[\x1b\x07]/);
  expect(await instance.json('history', '--search', 'wrong way')).toEqual([]);
  const { messages } = await instance.json('transcript', conversation.id);
  expect(messages.map(({ kind }) => kind)).toEqual(['user', 'assistant', 'user', 'call', 'result']);
});

test('50,000 messages open at their end, page back, follow the log, and print whole', async () => {
  const { instance, log } = start();
  const conversation = log().turns(25_000);
  const { transcript, texts } = await read(instance, { conversation: conversation.id });
  await expect.poll(() => texts().at(-1)).toBe('reply 24999');
  expect(texts().length).toBeLessThan(100);
  await expect.poll(() => transcript.getSnapshot().entries[0].position).toBeGreaterThan(0);
  await transcript.loadEarlier();
  const fork = conversation.last;
  conversation.user('live');
  await expect.poll(() => texts().at(-1)).toBe('live');
  expect(texts().slice(0, -1)).toEqual(
    Array.from({ length: 60 }, (_, n) => [`prompt ${24_940 + n}`, `reply ${24_940 + n}`]).flat(),
  );
  conversation.user('rewound', { parentUuid: fork });
  await expect.poll(() => texts().slice(-2)).toEqual(['reply 24999', 'rewound']);
  expect((await instance.ok('transcript', conversation.id)).match(/^reply \d+$/gm)).toHaveLength(25_000);
});

test('a server that exits while it reads logs does not abort, and the next one reads on', async () => {
  const { instance, log } = start();
  log().turns(25_000).user('the very end');
  for (let round = 0; round < 5; round++) {
    await instance.ok('history', '--no-wait');
    await instance.ok('server', 'restart');
  }
  expect(await instance.json('history', '--search', 'very end')).toHaveLength(1);
  expect(readFileSync(join(instance.state, 'server.log'), 'utf8')).not.toContain('terminate called');
});

test("a pane's log is one that it announces, if that is a log in its agent's own home", async () => {
  const { instance, log } = start();
  const own = log().user('its own');
  const outside = claudeLog(join(instance.root, 'outside'), instance.project).user('a secret');
  const link = join(dirname(own.path), 'link.jsonl');
  symlinkSync(outside.path, link);
  const agent = await startStandIn(instance);
  const announce = (path) => agent.say(`\x1b]1337;SetUserVar=log=${Buffer.from(path).toString('base64')}\x07`);
  const { transcript, texts } = await read(instance, { pane: agent.id });
  await instance.json('history', { env: { CLAUDE_CONFIG_DIR: join(instance.root, 'outside') } });
  announce(own.path);
  await expect.poll(texts).toEqual(['its own']);
  for (const path of [outside.path, link, `${dirname(own.path)}/../../../../outside`, '/etc/passwd']) announce(path);
  await agent.report('idle');
  await instance.json('history');
  expect(await instance.pane(agent)).toMatchObject({ conversation: own.id });

  const next = log().user('after /clear');
  announce(next.path);
  await expect.poll(() => instance.pane(agent)).toMatchObject({ conversation: next.id });
  transcript.recheck();
  await expect.poll(texts).toEqual(['after /clear']);
});

test('a Codex fork reads on from its parent, also in its pinned copy', async () => {
  const { instance } = start();
  const folder = join(instance.home, '.codex', 'sessions', '2027', '01', '01');
  mkdirSync(folder, { recursive: true });
  const line = (type, payload) => `${JSON.stringify({ timestamp: new Date().toISOString(), type, payload })}\n`;
  const user = (text) =>
    line('event_msg', { type: 'item_completed', item: { type: 'UserMessage', content: [{ text }] } });
  const shared = line('session_meta', { id: 'parent', cwd: instance.project }) + user('shared');
  const base = { thread_id: 'parent', end_byte_offset: shared.length };
  writeFileSync(join(folder, 'rollout-a.jsonl'), shared + user('only the parent'));
  writeFileSync(
    join(folder, 'rollout-b.jsonl'),
    line('session_meta', { id: 'child', cwd: instance.project, history_base: base }) + user('own'),
  );
  const texts = async () => (await instance.json('transcript', 'child')).messages.map(({ text }) => text);
  expect(await texts()).toEqual(['shared', 'own']);
  await instance.ok('pin', 'child');
  for (const name of ['a', 'b']) writeFileSync(join(folder, `rollout-${name}.jsonl`), '');
  expect(await texts()).toEqual(['shared', 'own']);
});

test('a 4 GB log with 50 MB lines and a torn end is listed and searched, in bounded memory', async () => {
  const instance = createInstance({ env: { NODE_OPTIONS: '--max-old-space-size=256' } });
  const conversation = claudeLog(join(instance.home, '.claude'), instance.project);
  const filler = Buffer.from('lorem \\"ipsum\\" 世界\\n'.repeat((50 * 2 ** 20) / 24));
  const fd = openSync(conversation.path, 'r+');
  let size = fstatSync(fd).size;
  const append = (piece) => {
    const bytes = Buffer.isBuffer(piece) ? piece : Buffer.from(piece);
    size += writeSync(fd, bytes, 0, bytes.length, size);
  };
  // The middle of a long string is cut out unparsed, so in most lines it is a hole, which costs nothing to write.
  const edge = filler.subarray(0, 24 * 2 ** 15);
  const appendWithHole = () => {
    append(edge);
    size += filler.length - 2 * edge.length;
    append(edge);
  };
  for (let count = 0; count < 4e9 / filler.length; count++) {
    const [start, end] = conversation
      .line({ type: 'user', message: { content: `head${count} @ tail${count}` } })
      .split('@');
    append(start);
    if (count % 10 === 0) append(filler);
    else appendWithHole();
    append(end);
  }
  append(conversation.line({ type: 'user', message: { content: 'the needle' } }));
  for (const piece of ['{"type":"user","message":{"content":"', filler]) append(piece);
  closeSync(fd);

  const pane = await instance.recorder();
  expect(await instance.json('history', '--no-wait')).toMatchObject([{ title: expect.stringMatching(/^head0 lorem/) }]);
  await instance.ok('send', pane.id, 'typed meanwhile');
  await expect.poll(pane.received).toBe('typed meanwhile');
  for (const word of ['needle', 'head40', 'tail70', 'tail71'])
    expect(await instance.json('history', '--search', word)).toHaveLength(1);
  const status = readFileSync(`/proc/${(await instance.status()).pid}/status`, 'utf8');
  expect(Number(/VmHWM:\s*(\d+)/.exec(status)[1]) / 1024).toBeLessThan(500);
}, 300_000);
