import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claudeLog } from '../rig/logs.ts';
import { announce, openWithMain } from './rig.ts';

const logIn = (instance, cwd = instance.project) => claudeLog(join(instance.home, '.claude'), cwd);

const REPLY = `## The fix

The parser **dropped** the last \`token\`, as [the notes](https://example.com/notes) say. 한국어 문장은 넓은 글자라서 창의 가장자리에서 줄이 바뀌어도 테두리가 곧아야 합니다.

1. Read to the end
2. Flush
   - even when *empty*

\`\`\`ts
const limit = 42; // the answer
\`\`\`

| File | Change |
|---|---|
| parser.ts | Flushes at the end |
| 문서.md | Says so |`;

/** The first cell of a text on the screen. It must have only narrow characters before it. */
function cellAt(tui, text) {
  const { active } = tui.xterm.buffer;
  const y = tui.rows().findIndex((row) => row.includes(text));
  return { y, cell: active.getLine(active.baseY + y).getCell(tui.rows()[y].indexOf(text)) };
}
const colourOf = (tui, text) => cellAt(tui, text).cell.getFgColor();

test("an agent's history is its conversation, styled, with raw scrollback one key away", async () => {
  const { instance, tui, main } = await openWithMain();
  const log = logIn(instance).user('Fix the parser \x1b]52;c;aGk=\x07\x1b[2J\x9b31m please');
  log.tool('Bash', { command: 'npm test' }, 'first result\n\x1b]0;stolen\x07second result');
  log.tool('Edit', { file_path: 'parser.ts', old_string: 'return old;', new_string: 'return fresh;' }, 'edited');
  log.reply(REPLY);
  await announce(instance, main, log);
  main.say('\x1b[?1000h\x1b[?1006honly on the screen');
  await tui.shows('only on the screen');
  await tui.control();

  tui.command('h');
  await tui.statusIs('INPUT OFF Conversation');
  await expect.poll(() => colourOf(tui, 'const limit')).toBe(5);
  expect(cellAt(tui, 'dropped').cell.isBold()).toBeTruthy();
  expect(tui.text()).toMatch(/▸ Bash npm test {2}2 lines[\s\S]*▸ Edit .*\+1 -1[\s\S]*parser\.ts │ Flushes/);
  expect(tui.text()).not.toMatch(/\*\*|```|first result|only on the screen/);
  const border = tui.rows()[0].indexOf('┬');
  const { active } = tui.xterm.buffer;
  for (let y = 1; y < 27; y++) expect(active.getLine(y).getCell(border).getChars()).toBe('│');

  tui.mouse(0, 4, cellAt(tui, '▸ Edit').y);
  tui.mouse(0, 4, cellAt(tui, '▸ Edit').y, 'm');
  await tui.shows('+return fresh;');
  expect([colourOf(tui, '-return old;'), colourOf(tui, '+return fresh;')]).toEqual([1, 2]);
  tui.type('o');
  await tui.lacks('+return fresh;');
  tui.type('/second result\r');
  await tui.shows('match 1/1');
  tui.type('vky');
  await expect.poll(tui.copied).toEqual(['first result\n ]0;stolen second result']);
  expect(tui.output()).not.toMatch(/\x1b\]0;stolen|\x9b/);
  tui.type('O');
  await tui.shows('+return fresh;');

  tui.type('\t');
  await tui.shows('only on the screen');
  await tui.statusIs('History');
  tui.type('\t');
  await tui.shows('The fix');
  log.reply('Said while you read.');
  await tui.shows('Said while you read.');
  await announce(instance, main, logIn(instance).user('After the clear'));
  await tui.shows('After the clear');
  await tui.lacks('Said while you read.');

  tui.type('qx');
  await tui.shows('only on the screen');
  await expect.poll(main.heard).toBe('x');
});

test('the wheel leads into a long conversation, which is paged and searched to its start', async () => {
  const { instance, tui, main } = await openWithMain({ cols: 80, rows: 24 });
  const log = logIn(instance).user('the first needle').turns(1500).user('the middle needle').turns(1500);
  await announce(instance, main, log);
  tui.mouse(64, 5, 5);
  await tui.shows('reply 1498');
  const loaded = () => Number(tui.text().match(/Conversation \d+\/(\d+)\+/)?.[1]);
  await expect.poll(loaded).toBeLessThan(2000);
  const atFirst = loaded();
  tui.mouse(65, 5, 5);
  tui.mouse(65, 5, 5);
  await tui.shows('ready');

  tui.command('h');
  await tui.shows('reply 1499');
  tui.type('k'.repeat(atFirst - 1));
  await expect.poll(loaded).toBeGreaterThan(atFirst);
  const current = () => tui.rows().find((row) => row.startsWith('›'));
  await expect.poll(current).toContain(`prompt ${1500 - (atFirst + 1) / 4}`);

  tui.type('/needle\r');
  await expect.poll(current).toContain('the middle needle');
  tui.type('n');
  await expect.poll(current).toContain('the first needle');
  tui.type('N');
  await expect.poll(current).toContain('the middle needle');
  tui.type('/nowhere\r');
  await tui.shows('Not found: nowhere');
  expect(current()).toContain('the middle needle');
  tui.type('G');
  await expect.poll(current).toContain('reply 1499');
  tui.type('g');
  await expect.poll(current).toContain('the first needle');
});

test("the picker searches, reads, resumes and forks this workspace's conversations", async () => {
  const { instance, tui, main } = await openWithMain();
  tui.command('f');
  await tui.shows('No agent has saved a conversation here yet.');
  const old = logIn(instance).user('Rename the 모듈').reply('It mentions a zebra.').turns(100);
  mkdirSync(`${instance.project}-old`);
  logIn(instance, `${instance.project}-old`).user('Somewhere else');
  await announce(instance, main, logIn(instance).user('The main one'));
  tui.command('f');
  await expect.poll(tui.text).toMatch(new RegExp(`The main one +open in ${main.name} claude`));
  expect(tui.text()).not.toContain('Somewhere else');

  tui.type('zebra');
  await tui.shows('It mentions a zebra.');
  tui.type('\t');
  await expect.poll(tui.text).toMatch(/› +It mentions a zebra/);
  tui.type('q');
  await tui.shows('Search zebra');
  tui.type('\r');
  await tui.statusIs('WORKER');
  const commands = async () => (await instance.json('ls')).map(({ command }) => command.join(' '));
  expect(await commands()).toContain(`claude --resume=${old.id}`);

  tui.command('f');
  tui.type('main one\r');
  await tui.statusIs('MAIN');
  expect(await commands()).toHaveLength(2);
  tui.command('f');
  tui.type('zebra\x06');
  await expect.poll(commands).toContainEqual(expect.stringContaining('--fork-session'));
  await tui.statusIs('WORKER');

  const broken = claudeLog(join(instance.home, '.claude'), instance.project, { at: Date.now() }).user('Lose the log');
  tui.command('f');
  await expect.poll(() => tui.rows()[2]).toContain('Lose the log');
  rmSync(broken.path);
  tui.type('\r');
  await tui.shows('The log of that conversation is gone');
  expect(main.heard()).toBe('');
});
