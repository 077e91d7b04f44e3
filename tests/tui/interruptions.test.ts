import { expect, test } from 'vitest';
import { openWithMain, PREFIX, startWorker, WIDE } from './rig.ts';

test('keys meant for a history that has been lost do not reach the program', async () => {
  const { instance, tui, main } = await openWithMain();
  const shrink = async () => {
    tui.resize({ cols: 30, rows: 8 });
    await tui.shows('Too small');
    tui.resize(WIDE);
  };
  for (const interrupt of [() => instance.kill(), shrink]) {
    await tui.control();
    tui.command('h');
    await expect.poll(tui.status).toMatch(/History \d+\/\d+/);
    await interrupt();
    await tui.statusIs('OBSERVE INPUT OFF Ctrl-g c take control');
    tui.type('kky\r');
    await tui.shows('Input is off');
  }
  await tui.control();
  tui.command('h');
  await expect.poll(tui.status).toMatch(/History \d+\/\d+/);
  tui.type('kkqtyped');
  await expect.poll(main.heard).toBe('typed');
});

test('the prefix is known when it arrives together with Escape', async () => {
  const { tui, main } = await openWithMain();
  await tui.control();
  tui.type(`\x1bb\x1b${PREFIX}r`);
  await tui.statusIs('OBSERVE');
  await expect.poll(main.heard).toBe('\x1bb\x1b');
});

test('a worker that starts late does not take the keys from the pane that the user went back to', async () => {
  const { tui, main } = await openWithMain({ config: '[tui]\ncontrol = "auto"' });
  tui.command('n');
  await tui.shows('1  Codex');
  tui.type(`1${PREFIX}m`);
  await expect.poll(() => tui.text().match(/ready/g)).toHaveLength(2);
  await tui.statusIs(`MAIN ${main.name} CONTROL READY INPUT ON`);
  tui.type('for main');
  await expect.poll(main.heard).toBe('for main');
});

test('the user is told when the pane under control, or the server, is stopped', async () => {
  const { instance, tui, main } = await openWithMain({ config: '[tui]\ncontrol = "auto"' });
  await startWorker(instance, 'helper');
  await tui.shows('1 helper');
  tui.command('1');
  await tui.statusIs('WORKER helper CONTROL READY');
  await instance.ok('stop', 'helper', '--yes');
  await tui.shows('helper was stopped while you had control');
  tui.type('for helper');
  await tui.statusIs(`MAIN ${main.name} OBSERVE INPUT OFF Input is off`);
  expect(main.heard()).toBe('');

  await instance.ok('server', 'stop', '--yes');
  await tui.statusIs('Reconnecting');
  tui.command('n');
  await tui.shows('That was not done');
  tui.command('d');
  await tui.shows('Detached. The server could not be reached');
});

test('all is drawn again after a resize that ends at the size it began with', async () => {
  const { tui } = await openWithMain();
  await tui.shows('No workers yet');
  await new Promise((resolve) => tui.xterm.write('\x1b[2J', resolve));
  process.kill(tui.pid, 'SIGWINCH');
  await tui.shows('No workers yet');
  await tui.shows('ready');
});
