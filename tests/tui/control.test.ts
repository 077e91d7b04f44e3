import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProject, openTui, openWithMain, PREFIX, startWorker, WIDE } from './rig.ts';

test('keys reach only the pane under control, and are never queued', async () => {
  const { instance, tui, main } = await openWithMain();
  const worker = await startWorker(instance, 'helper');
  await tui.shows('1 helper');
  await tui.statusIs(`MAIN ${main.name} OBSERVE INPUT OFF`);
  tui.type('dropped\x1b[200~pasted\x1b[201~');
  await tui.shows('Input is off. Ctrl-g c takes control.');
  tui.type(`${PREFIX}cearly`);
  await tui.statusIs('CONTROL READY INPUT ON');
  tui.type(`one\x02${PREFIX}${PREFIX}${PREFIX}1stray`);
  await tui.statusIs('WORKER helper OBSERVE INPUT OFF');

  await tui.control();
  const paste = '\x1b[200~첫째 줄\r둘째\x07d 줄\x1b[201~';
  tui.type(`${paste}${PREFIX}rlate${PREFIX}m`);
  await tui.statusIs(`MAIN ${main.name} OBSERVE`);
  await tui.control();
  tui.type(`two${PREFIX}nq`);
  await tui.statusIs('OBSERVE INPUT OFF');
  await expect.poll(() => [main.heard(), worker.heard()]).toEqual(['one\x02\x07two', paste]);
  expect(await instance.json('ls')).toMatchObject([
    { control: null, cols: 74, rows: 26 },
    { control: null, cols: 45, rows: 26 },
  ]);
});

test('another prefix works, in the kitty encoding too, and auto takes only a free pane', async () => {
  const { instance, tui, main } = await openWithMain({ config: '[tui]\nprefix = "C-a"\ncontrol = "auto"' });
  const worker = await startWorker(instance, 'held');
  await (await instance.client()).api.panes.takeControl({ pane: worker.id });
  await tui.statusIs('CONTROL READY INPUT ON');
  main.say('\x1b[>3u');
  await expect.poll(tui.output).toContain('\x1b[=3;1u');
  tui.type('\x1b[103;5u\x1b[13;2u\x1b[97;5u\x1b[97;5:3u1');
  await tui.statusIs('WORKER held OBSERVE INPUT OFF');
  expect(tui.text()).toContain('Ctrl-a c take control');
  await expect.poll(main.heard).toBe('\x1b[103;5u\x1b[13;2u');
  tui.type('\x01m');
  await tui.statusIs('CONTROL READY INPUT ON');
});

test('another writer is an error that stays through resizes, until it is dismissed', async () => {
  const { instance, tui, main } = await openWithMain();
  const other = await instance.client('a browser');
  await other.api.panes.takeControl({ pane: main.id });
  tui.command('c');
  await tui.shows('is held by a browser');
  tui.resize({ cols: 30, rows: 8 });
  await tui.shows('Paddock needs 40 × 12');
  for (const size of [{ cols: 40, rows: 12 }, WIDE]) {
    tui.resize(size);
    await tui.shows('Ctrl-g t takes control');
    await tui.statusIs('OBSERVE INPUT OFF');
  }
  expect(await instance.json('tui', 'inspect')).toMatchObject([
    { target: { role: 'MAIN', name: main.name }, control: 'OBSERVE', errors: [expect.stringContaining('a browser')] },
  ]);
  tui.command('e');
  await tui.lacks('a browser');

  await tui.control('t');
  await other.api.panes.takeControl({ pane: main.id, take: true });
  await tui.shows('was taken by a browser');
  await tui.statusIs('OBSERVE INPUT OFF');
});

test('control is not claimed while the server is silent or gone, and nothing typed meanwhile is sent', async () => {
  const { instance, tui, main } = await openWithMain();
  const { pid, keeperPid } = await instance.status();
  process.kill(pid, 'SIGSTOP');
  try {
    tui.command('c');
    await expect.poll(tui.output).toContain('REQUESTING CONTROL');
    tui.type('lost');
    await tui.statusIs('CONTROL UNKNOWN INPUT OFF');
  } finally {
    process.kill(pid, 'SIGCONT');
  }
  await tui.statusIs('CONTROL READY INPUT ON');

  process.kill(keeperPid, 'SIGSTOP');
  try {
    process.kill(pid, 'SIGKILL');
    await tui.statusIs('CONTROL UNKNOWN INPUT OFF Reconnecting');
    tui.type(`lost${PREFIX}?`);
    await tui.shows('release control');
    tui.type('q');
    await tui.lacks('release control');
  } finally {
    process.kill(keeperPid, 'SIGCONT');
  }
  await tui.statusIs('CONTROL READY INPUT ON');
  await tui.shows('ready');
  tui.type('kept');
  await expect.poll(main.heard).toBe('kept');
  expect(await instance.json('tui', 'inspect')).toMatchObject([{ control: 'CONTROL READY', input: true }]);
});

test('every way out releases control, keeps the process and restores the terminal', async () => {
  const { instance, tui: first, main } = await openWithMain();
  await first.control();
  first.hangUp();
  await first.exited;
  for (const leave of [(tui) => tui.command('d'), (tui) => process.kill(tui.pid, 'SIGTERM')]) {
    const tui = openTui(instance);
    await tui.shows('ready');
    await tui.control();
    leave(tui);
    expect(await tui.exited).toBe(0);
    await tui.shows('Detached.');
    expect(tui.xterm.buffer.active.type).toBe('normal');
    const modes = { mouseTrackingMode: 'none', bracketedPasteMode: false, sendFocusMode: false, wraparoundMode: true };
    expect(tui.xterm.modes).toMatchObject(modes);
  }
  expect(await instance.json('ls')).toMatchObject([{ pid: main.pid, exitCode: null, control: null }]);
  expect(await instance.json('tui', 'inspect')).toEqual([]);
});

test('the mouse selects a pane, and reaches its program only under control, at its own cell', async () => {
  const { instance, tui, main } = await openWithMain();
  const worker = await startWorker(instance, 'helper');
  worker.say('\x1b[?1000;1006hwants the mouse');
  await tui.shows('wants the mouse');
  const click = () => {
    for (const final of 'Mm') tui.mouse(0, 80, 5, final);
  };
  click();
  await tui.statusIs('WORKER helper OBSERVE');
  click();
  await tui.control();
  click();
  tui.mouse(0, 3, 3);
  await tui.statusIs(`MAIN ${main.name} OBSERVE`);
  await expect.poll(worker.heard).toBe('\x1b[<0;6;5M\x1b[<0;6;5m');
  expect(main.heard()).toBe('');
});

test('lines that are pasted into an agent before it has drawn anything are refused, and none is submitted', async () => {
  const instance = createProject();
  const file = (name) => join(instance.home, name);
  const slowStart = String.raw`stty raw -echo || exit; until [ -e ~/go ]; do sleep 0.02; done; printf '\033[?2004hdrawn'`;
  writeFileSync(join(instance.bin, 'claude'), `#!/bin/sh\n${slowStart}\ncat >> ~/heard\n`);
  writeFileSync(file('heard'), '');
  const tui = openTui(instance, ['--agent', 'claude', '--yes']);
  await tui.shows('claude in project');
  await tui.control();
  const paste = '\x1b[200~one\rtwo\x1b[201~';
  tui.type(paste);
  await tui.shows('is still starting');

  writeFileSync(file('go'), '');
  await expect.poll(tui.text).toContain('drawn');
  tui.type(paste);
  await expect.poll(() => readFileSync(file('heard'), 'utf8')).toBe(paste);
});
