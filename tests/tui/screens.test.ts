import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testWith } from '../rig/programs.ts';
import { createProject, openTui, openWithMain, standIn, startWorker } from './rig.ts';

const column = ({ xterm }, x, rows) =>
  Array.from({ length: rows }, (_, y) => xterm.buffer.active.getLine(y).getCell(x).getChars()).join('');

test('wide characters at an edge keep the borders straight, and output repaints no chrome', async () => {
  const { instance, tui, main } = await openWithMain();
  const worker = await startWorker(instance, '일꾼');
  await expect.poll(() => instance.pane(main)).toMatchObject({ cols: 74 });
  for (const pane of [main, worker]) pane.say(`${'a한😀'.repeat(90)}\r\n\x1b[41m${'漢'.repeat(200)}\x1b[0m\r\nend`);
  await expect.poll(() => tui.text().match(/end/g)).toHaveLength(2);
  await tui.shows('일꾼 started');
  expect(column(tui, 74, 31)).toBe(`┬${'│'.repeat(26)}┼│││`);

  const before = tui.output().length;
  main.say('\r\nmore');
  await tui.shows('more');
  expect(tui.output().slice(before)).not.toMatch(/│|OBSERVE/);
});

test('the switcher lists every workspace, and any pane can be zoomed or made the main one', async () => {
  const { instance, tui, main } = await openWithMain();
  const worker = await startWorker(instance, 'helper');
  mkdirSync(join(instance.root, 'other'));
  await instance.script('echo far away; cat', '--name', 'distant', '--cwd', join(instance.root, 'other'));
  worker.report('working');
  tui.command('w');
  await expect.poll(tui.text).toMatch(/1 helper +claude +working[\s\S]*other[\s\S]* distant +sh +running/);
  tui.type('jM');
  await tui.statusIs('MAIN helper');
  await tui.shows(`1 ${main.name}`);

  tui.command('w/dist\r');
  await tui.shows('│far away');
  tui.command('b');
  await expect.poll(() => tui.rows()[1]).toBe('far away');
  await expect.poll(async () => (await instance.panes()).at(-1)).toMatchObject({ cols: 120, rows: 30 });

  tui.resize({ cols: 40, rows: 12 });
  await expect.poll(async () => (await instance.panes()).at(-1)).toMatchObject({ cols: 40, rows: 10 });
  tui.command('w');
  tui.type('/help\r');
  await tui.statusIs('MAIN helper OBSERVE INPUT OFF');
  tui.command('w');
  await tui.shows('Nobody needs you');
  tui.command('n');
  await tui.shows('3  Shell');
  tui.type('1');
  await tui.statusIs('WORKER');
  const { agent, id } = (await instance.json('ls')).at(-1);
  const { workers } = await (await instance.client()).api.groups.find({ path: instance.project });
  expect([agent, workers, main.heard(), worker.heard()]).toEqual(['codex', [main.id, id], '', '']);
});

test('history scrolls, searches and copies, stays put under new output, and sends the program nothing', async () => {
  const { instance, tui, main } = await openWithMain();
  await expect.poll(() => instance.pane(main)).toMatchObject({ cols: 74 });
  const long = `${'x'.repeat(70)} needle 世界`;
  const lines = Array.from({ length: 300 }, (_, n) => (n === 40 ? long : `\x1b[32mline ${n}\x1b[0m`));
  main.say(`${lines.join('\r\n')}\r\n`);
  await tui.shows('line 299');
  await tui.control();
  tui.command('hg');
  await expect.poll(() => tui.rows()[2]).toMatch(/^line 0 /);
  expect(tui.xterm.buffer.active.getLine(2).getCell(0).getFgColor()).toBe(2);
  main.say('newer\r\n'.repeat(50));
  await instance.waitForText(main, 'newer');
  tui.type('G/NEEDLE\r');
  await tui.shows('Not found: NEEDLE');
  expect(tui.text()).toContain('line 299');
  tui.type('/needle\r');
  await tui.shows('match 1/1');
  await tui.shows('line 39');
  await tui.shows('line 41');
  const row = tui.rows().findIndex((text) => text.startsWith('xxx'));
  const marked = (x) => Boolean(tui.xterm.buffer.active.getLine(row).getCell(x).isInverse());
  await expect.poll(() => [70, 71, 73].map(marked)).toEqual([false, true, true]);
  tui.type('vjjy');
  await expect.poll(tui.copied).toEqual([`${long}\nline 41`]);
  tui.type('q');
  await tui.shows('newer');

  tui.mouse(64, 5, 5);
  await tui.shows('History');
  tui.mouse(0, 2, 3);
  tui.mouse(32, 2, 4);
  tui.mouse(0, 2, 4, 'm');
  await expect.poll(() => tui.copied()[1]).toBe('wer\nnew');
  for (let notch = 0; notch < 2; notch++) tui.mouse(65, 5, 5);
  await tui.statusIs('INPUT ON');
  tui.type('!');
  await expect.poll(main.heard).toBe('!');
});

test('what needs the user rings, is listed as text, and is a key away', async () => {
  const { instance, tui } = await openWithMain();
  const [first, second] = [await startWorker(instance, 'first'), await startWorker(instance, 'second')];
  await tui.shows('2 second');
  first.report('working');
  first.report('done', { message: 'All green' });
  await tui.shows('1 needs you');
  second.report('blocked', { kind: 'permission', message: 'rm -r 빌드' });
  await tui.shows('2 need you');
  await expect.poll(() => tui.rows().slice(-4, -2).join('\n')).toMatch(/second +permission rm -r 빌드.*\n first +done/);
  expect(tui.output()).toContain('\x07\x1b]9;Paddock: second needs permission · project: rm -r 빌드\x1b\\');

  tui.command('i');
  await tui.shows('Inbox, 1 of 2');
  second.report('working');
  await tui.shows('no longer open');
  tui.type('x');
  tui.command('a');
  await tui.statusIs('WORKER first OBSERVE');
  await tui.shows('Nobody needs you');
  expect([first.heard(), second.heard()]).toEqual(['', '']);
});

test('a program is told the background of the outer terminal, whose answer is no key', async () => {
  const { tui, main } = await openWithMain();
  await tui.control();
  main.say('\x1b[?2031hlistening');
  await tui.shows('listening');
  expect(tui.output()).toContain('\x1b]11;?');
  tui.type('\x1b]11;rgb:ffff/ffff/f0f0\x07');
  await expect.poll(main.heard).toBe('\x1b[?997;2n');
});

test('a crowded dock follows the selection, and counts what it leaves out', async () => {
  const { instance, tui } = await openWithMain();
  const { api } = await instance.client();
  for (let n = 1; n <= 9; n++)
    await api.panes.create({ cwd: instance.project, name: `job${n}`, args: ['sh', '-c', `echo output ${n}; cat`] });
  await tui.shows('5 more');
  tui.command('7');
  await tui.shows('output 7');
  await tui.lacks('output 1');
  tui.command('h');
  await expect.poll(() => tui.rows()[0]).toBe('output 7');
  await api.panes.stop({ pane: 'job7' });
  await tui.statusIs('MAIN');
  await tui.shows('4 more');
  expect((await api.panes.list({})).slice(1).map(({ cols, rows }) => [cols, rows])).toEqual(Array(8).fill([120, 40]));
});

testWith('tmux')('it works inside tmux', async () => {
  const instance = createProject();
  const tmux = ['tmux', '-u', '-S', join(instance.root, 'tmux'), '-f', '/dev/null'];
  const session = [
    'new',
    'paddock --agent claude --yes',
    ';',
    'set',
    'status',
    'off',
    ';',
    'set',
    'destroy-unattached',
  ];
  const tui = openTui(instance, session, { command: tmux });
  await tui.shows('No workers yet');
  await tui.shows('ready');
  const main = standIn(instance, (await instance.json('ls'))[0]);
  await tui.control();
  const paste = '\x1b[200~여러 줄\r붙여넣기\x1b[201~';
  tui.type(paste);
  await expect.poll(main.heard).toBe(paste);
  main.say(`${'a한'.repeat(100)}end`);
  await tui.shows('end');
  await expect.poll(() => column(tui, 74, 27)).toBe(`┬${'│'.repeat(26)}`);
  tui.command('d');
  expect(await tui.exited).toBe(0);
});
