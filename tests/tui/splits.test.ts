import { mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProject, openTui, PREFIX, startAgent } from './rig.ts';

const [LEFT, UP] = ['\x1b[D', '\x1b[A'];

const sizesOf = async (instance) => (await instance.json('ls')).map(({ cols, rows }) => `${cols}x${rows}`);

test('bare paddock opens at once, and shells are split, moved between, resized, renamed and closed by keys', async () => {
  const instance = createProject();
  mkdirSync(join(instance.project, 'deep'));
  const tui = openTui(instance);
  await tui.shows('Nothing runs here yet');
  tui.type(PREFIX);
  await tui.shows('HJKL resize');

  // Nothing waits for the screen: each command is typed straight after the key that starts its shell.
  tui.type('scd deep; echo one-$((0+1))\r');
  await tui.shows('one-1');
  tui.type(`${PREFIX}|echo two-$PWD\r${PREFIX}-echo three-$((1+2))\r${PREFIX},third\r`);
  await tui.shows('three-3');
  await tui.shows('─ third');
  const [first, second] = await instance.json('ls');
  expect(await instance.read(second)).toContain(`two-${realpathSync(instance.project)}/deep`.slice(0, 30));
  await expect.poll(() => sizesOf(instance)).toEqual(['45x30', '45x15', '45x14']);

  tui.type(`${PREFIX}${UP}${PREFIX}J${PREFIX}${LEFT}${PREFIX}Lecho left-$((2+2))\r${PREFIX};echo back-$((2+3))\r`);
  await instance.waitForText(first, 'left-4');
  await instance.waitForText(second, 'back-5');
  await expect.poll(() => sizesOf(instance)).toEqual(['50x30', '40x17', '40x12']);
  tui.type(`${PREFIX}z${PREFIX}b`);
  await tui.shows('2 hidden');
  await expect.poll(() => instance.pane(second)).toMatchObject({ cols: 120, rows: 30 });
  expect(tui.output()).not.toMatch(/OBSERVE|INPUT|[Cc]ontrol/);
  tui.type(`${PREFIX}b${PREFIX}d`);
  await tui.exited;
  await instance.kill();

  const again = openTui(instance);
  await again.shows('three-3');
  await expect.poll(() => sizesOf(instance)).toEqual(['50x30', '40x17', '40x12']);
  again.type('exit\r');
  await expect.poll(() => sizesOf(instance)).toEqual(['50x30', '40x30']);
  again.type('sleep 600\r');
  await expect
    .poll(async () => (await (await instance.client()).api.panes.whereabouts({ pane: first.id })).busy)
    .toBe(true);
  again.command('x');
  await again.shows('Its program is ended');
  again.type('y');
  await expect.poll(() => sizesOf(instance)).toEqual(['91x30']);
  again.command('x');
  await again.shows('Nothing runs here yet');
  expect(await instance.json('group', 'ls')).toEqual([]);
});

test('the mouse selects in the list, splits by the menu, drags a border, and copies', async () => {
  const instance = createProject();
  const [ada, bob] = [await startAgent(instance, 'ada'), await startAgent(instance, 'bob')];
  const tui = openTui(instance);
  await tui.shows('─ ada');
  bob.say('see src/app.ts:7 now\r\n');
  await tui.click('bob');
  await tui.shows('see src/app.ts:7');
  tui.type('hi');
  await expect.poll(bob.heard).toBe('hi');

  tui.mouse(0, 33, 2);
  tui.mouse(32, 42, 2);
  tui.mouse(0, 42, 2, 'm');
  await expect.poll(tui.copied).toEqual(['src/app.ts']);
  await tui.click('≡');
  await tui.click('split right');
  await expect.poll(() => instance.pane(bob)).toMatchObject({ cols: 45 });
  tui.mouse(0, 74, 9);
  tui.mouse(32, 89, 9);
  tui.mouse(0, 89, 9, 'm');
  await expect.poll(() => instance.pane(bob)).toMatchObject({ cols: 60 });
  await tui.click('ada', 2);
  await tui.click('rename');
  tui.type('eve\r');
  await expect.poll(() => instance.pane(ada)).toMatchObject({ name: 'eve' });
  expect([ada.heard(), bob.heard()]).toEqual(['', 'hi']);
});

test('selecting keeps no script waiting, and keys go whole to their own pane or not at all', async () => {
  const instance = createProject();
  const [ada, bob] = [await startAgent(instance, 'ada'), await startAgent(instance, 'bob')];
  const tui = openTui(instance);
  await expect.poll(() => instance.pane(ada)).toMatchObject({ control: expect.anything() });
  await instance.ok('send', 'ada', 'script,');
  tui.type(`one${PREFIX}jtwo${PREFIX}1three`);
  await expect.poll(() => [ada.heard(), bob.heard()]).toEqual(['script,onethree', 'two']);

  const other = await instance.client('a browser');
  await other.api.panes.takeControl({ pane: ada.id, take: true });
  await tui.statusIs('Control is held by a browser. Ctrl-g t takes it');
  tui.type(`lost${PREFIX}t!`);
  await expect.poll(ada.heard).toBe('script,onethree!');

  await instance.ok('stop', 'ada', '--yes');
  await tui.shows('ada was stopped while you had control');
  tui.type('for ada');
  await tui.statusIs('Input is off');
  tui.type(`${PREFIX}c.`);
  await expect.poll(bob.heard).toBe('two.');
});

test('keys can be bound again, and the palette finds commands and panes by a few letters', async () => {
  const instance = createProject({ config: '[tui.keys]\nzoom = "Ctrl-Z"\nrename = ["z", "space"]\n' });
  await startAgent(instance, 'parser');
  const lexer = await startAgent(instance, 'lexer');
  const tui = openTui(instance);
  await tui.shows('─ parser');
  tui.type(`${PREFIX}plxr\rhello${PREFIX} `);
  await tui.shows('Rename lexer');
  tui.type(`\x1b[27u${PREFIX},`);
  await tui.statusIs('No such key');
  tui.type(`${PREFIX}pmrg queue\r`);
  await tui.shows('Nothing is being merged');
  await expect.poll(lexer.heard).toBe('hello');

  const { api } = await instance.client();
  await expect(api.settings.set({ key: ['tui', 'keys', 'close'], value: 'z' })).rejects.toThrow('also the key of');
  await expect(api.settings.set({ key: ['tui', 'keys', 'close'], value: 'xx' })).rejects.toThrow('write one key');
});
