import { expect, test } from 'vitest';
import { initRepository, write } from '../rig/git.ts';
import { openTui, openWithMain, standIn } from './rig.ts';

test('workers start on their own branches, are labelled with them, and a conflict between them is named', async () => {
  const { instance, tui } = await openWithMain();
  initRepository(instance.project, { 'login.ts': 'one\n' });

  tui.command('n');
  await tui.shows('b on its own branch');
  tui.type('bno good\r');
  await tui.shows('"no good" cannot be a branch');
  tui.command('e');
  tui.command('n');
  await tui.shows('b on its own branch');
  tui.type('bquick\r');
  await tui.shows('1 quick  claude');

  const second = await instance.json('tui', 'start-worker', '--agent', 'claude', '--worktree', 'slow');
  await tui.shows('2 slow claude');
  const checkouts = await instance.json('worktree', 'ls');
  const [quick, slow] = ['quick', 'slow'].map((name) => checkouts.find(({ branch }) => branch === name));
  expect(second.cwd).toBe(slow.path);

  const worker = standIn(instance, second);
  await instance.waitForText(second, 'ready');
  worker.report('working');
  await tui.shows('working');
  write(quick.path, { 'login.ts': 'two\n' });
  await instance.ok('worktree', 'ls');
  write(slow.path, { 'login.ts': 'three\n' });
  worker.report('done');
  await tui.shows('! login.ts would conflict: quick and slow');

  tui.command('d');
  await instance.kill();
  await openTui(instance).shows('! login.ts would conflict: quick and slow');
  expect((await instance.run('tui', 'start-worker', '--agent', 'claude', '--base', 'main')).stderr).toContain(
    '--base needs --worktree',
  );
});
