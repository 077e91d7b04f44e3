import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claudeLog } from '../rig/logs.ts';
import { reboot } from '../rig/reboot.ts';
import { announce, openTui, openWithMain } from './rig.ts';

async function rebooted() {
  const { instance, tui, main } = await openWithMain();
  const log = claudeLog(join(instance.home, '.claude'), instance.project).user('Tidy the parser');
  await announce(instance, main, log);
  await instance.json('new', '--name', 'spare');
  tui.command('d');
  await tui.exited;
  await reboot(instance);
  const running = async () => (await instance.json('ls')).filter(({ exitCode }) => exitCode === null);
  return { instance, main, log, running };
}

test('after a reboot, one confirmation brings the main agent back as the main', async () => {
  const { instance, main, log, running } = await rebooted();
  expect((await instance.json('tui', 'recovery')).choices[0].command).toBe('paddock restore');
  const tui = openTui(instance);
  await tui.shows('Restore 2 panes? [y/n]');
  expect(tui.text()).toMatch(/claude +Tidy the parser[\s\S]*spare +a shell/);
  tui.type('\r');
  await expect.poll(tui.text).toMatch(/\[y\/n\][\s\S]*\[y\/n\]/);
  expect(await running()).toEqual([]);
  tui.type('y\r');
  await tui.statusIs(`MAIN ${main.name}`);
  expect(await running()).toMatchObject([
    { id: main.id, command: ['claude', `--resume=${log.id}`] },
    { name: 'spare' },
  ]);
  expect(await instance.json('tui', 'recovery')).toMatchObject({ status: 'running', choices: [] });
});

test('--yes restores nothing, and panes that are restored come alive in an open terminal', async () => {
  const { instance, main, running } = await rebooted();
  const tui = openTui(instance, ['--yes']);
  await tui.statusIs('Ended by a reboot. Ctrl-g R restores');
  expect(tui.rows()[0]).toMatch(/restorable.*spare.*restorable/);
  expect(await running()).toEqual([]);

  await instance.ok('restore', 'spare', '--yes');
  await expect.poll(() => tui.rows()[0]).toMatch(/restorable.*spare.*running/);
  tui.command('R');
  await tui.shows(`1  ${main.name}: claude  Tidy the parser`);
  tui.type('1');
  await tui.lacks('restorable');
  main.say('alive again');
  await tui.shows('alive again');
  await tui.control();
  tui.type('x');
  await expect.poll(main.heard).toBe('x');
});

test('an offer to restore that was declined is not made again', async () => {
  const { instance, running } = await rebooted();
  const first = openTui(instance);
  await first.shows('Restore 2 panes?');
  first.type('n\r');
  await first.shows('has stopped');
  first.type('q\r');
  await first.exited;
  const second = openTui(instance);
  await second.shows('has stopped');
  expect([second.text().includes('Restore'), await running()]).toEqual([false, []]);
});
