import { expect, test } from 'vitest';
import { addServed } from '../rig/served.ts';
import { createProject, openTui, openWithMain, standIn } from './rig.ts';

test('the inbox and the switcher cover another host, and say when it is offline', async () => {
  const far = createProject();
  const [{ instance, tui, main }, pane] = await Promise.all([
    openWithMain(),
    far.json('new', '--agent', 'claude', '--name', 'ada'),
  ]);
  const ada = standIn(far, pane);
  await addServed(instance, far);
  await tui.statusIs(`local/${main.name}`);
  ada.say('far away\r\n');
  ada.report('done', { message: 'All migrated' });
  await tui.shows('far/ada');
  tui.command('i');
  await tui.shows('x seen');
  tui.type('x');
  await expect.poll(() => far.json('inbox')).toEqual([]);

  tui.command('w');
  tui.type('/far/ada\r');
  await tui.shows('far away');
  tui.type('hi');
  await expect.poll(ada.heard).toBe('hi');

  const there = openTui(instance, ['--host', `far:${far.project}`, '--agent', 'claude', '--yes']);
  await there.statusIs('MAIN far/');
  there.command('w');
  await there.shows(`local/${main.name}`);
  there.command('d');
  await there.shows('Detached');

  ada.report('blocked', { kind: 'permission', message: 'Run it?' });
  tui.command('i');
  await tui.shows('Run it?');
  await far.ok('serve', '--off');
  await tui.statusIs('far is offline');
  await tui.shows('stale Run it?');
  tui.command('w');
  await tui.shows('stale: blocked');
  tui.type(`/local/${main.name}\r`);
  await tui.statusIs(`local/${main.name} OBSERVE`);
  await tui.control();
  tui.type('on');
  await expect.poll(main.heard).toBe('on');
  expect(ada.heard()).toBe('hi');
});
