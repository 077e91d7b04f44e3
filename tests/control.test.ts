import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dialLocal } from '../src/client/local.ts';
import { FrameKind } from '../src/protocol/frames.ts';
import { createInstance } from './rig/instance.ts';
import { showInXterm } from './rig/xterm.ts';

const sizeOf = (client, pane) => {
  const { cols, rows } = client.getSnapshot().state.panes[pane.id];
  return `${cols}x${rows}`;
};

test('one client writes, and a second is told who holds control and can take it', async () => {
  const instance = createInstance();
  const pane = await instance.recorder();
  const [first, second] = [await instance.client('the laptop'), await instance.client('the phone')];
  const [one, two] = [showInXterm(first, pane), showInXterm(second, pane)];
  expect(one.type('0')).toBe(false);
  await first.api.panes.takeControl({ pane: pane.id });
  one.type('1');

  await expect(second.api.panes.takeControl({ pane: pane.id })).rejects.toThrow('held by the laptop');
  expect(await instance.run('send', pane.id, 'x')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/the laptop.*--take/),
  });
  await second.api.panes.takeControl({ pane: pane.id, take: true });
  two.type('2');
  await expect.poll(() => first.controls(pane.id)).toBe(false);

  await expect.poll(pane.received).toBe('12');
  await instance.ok('keys', pane.id, '3', '--take');
  await first.api.panes.takeControl({ pane: pane.id });
  first.close();
  await expect.poll(async () => (await instance.pane(pane)).control).toBe(null);
  await instance.ok('send', pane.id, '4');
  await expect.poll(pane.received).toBe('1234');
});

test('the server refuses input from an observer, whatever its client believes', async () => {
  const instance = createInstance();
  const pane = await instance.recorder();
  const connection = await dialLocal({ socket: join(instance.state, 'server.sock') }, 'an observer');
  const events = [];
  connection.onMessage = ({ event }) => events.push(event.type);
  await connection.api.views.open({ view: 1, pane: pane.id, viewport: { role: 'preview', size: null } });
  connection.link.send({ kind: FrameKind.input, number: 1, body: Buffer.from('no') });
  await expect.poll(() => events).toContain('input-refused');
  connection.close();
  await instance.ok('send', pane.id, 'yes');
  await expect.poll(pane.received).toBe('yes');
});

test('a command that an agent runs cannot answer for the user or take their control', async () => {
  const instance = createInstance();
  const blocked = await instance.recorder('\\033]7501;state=blocked:kind=permission\\007');
  const held = await instance.recorder();
  await (await instance.client()).api.panes.takeControl({ pane: held.id });
  const free = await instance.recorder();
  const agent = await instance.script(`printf '\\033]7501;state=working:app=robot\\007'
    paddock keys ${blocked.id} y
    env -u PADDOCK_PANE setsid -w paddock send ${held.id} x --take
    paddock web --no-open
    paddock send ${free.id} hello`);
  await instance.ok('wait', agent.id, '--exit');
  expect((await instance.read(agent)).match(/A command that an agent runs may not/g)).toHaveLength(3);
  await expect.poll(free.received).toBe('hello');
  expect(blocked.received() + held.received()).toBe('');
});

test('a drag through 40 widths resizes the pty once', async () => {
  const instance = createInstance();
  const pane = await instance.script("trap 'stty size >> sizes' WINCH; echo ready; while :; do sleep 0.02; done");
  await instance.waitForText(pane, 'ready');
  const client = await instance.client();
  const shown = showInXterm(client, pane, { size: { cols: 120, rows: 40 } });
  for (let cols = 119; cols >= 80; cols--) shown.view.update({ size: { cols, rows: 40 } });
  await expect.poll(() => readFileSync(join(instance.project, 'sizes'), 'utf8')).toBe('40 80\n');
  await expect.poll(() => shown.terminal.cols).toBe(80);
});

test('size follows the last controller, a phone only while in control, and a preview or a script never', async () => {
  const instance = createInstance();
  const pane = await instance.json('new', '--size', '100x30');
  const [desktop, other, phone] = [await instance.client(), await instance.client(), await instance.client()];
  const control = (client, how) => client.api.panes[how]({ pane: pane.id });
  const shown = [
    showInXterm(other, pane, { size: { cols: 90, rows: 20 } }),
    showInXterm(desktop, pane, { size: { cols: 160, rows: 40 } }),
    showInXterm(phone, pane, { role: 'phone', size: { cols: 50, rows: 30 } }),
    showInXterm(phone, pane, { role: 'preview', size: { cols: 20, rows: 5 } }),
  ];
  for (const { events } of shown) await expect.poll(() => events).toContainEqual({ type: 'live' });
  await instance.ok('send', pane.id, 'true', '--enter');
  expect(await instance.pane(pane)).toMatchObject({ cols: 100, rows: 30 });

  await control(desktop, 'takeControl');
  await control(desktop, 'releaseControl');
  expect(sizeOf(desktop, pane)).toBe('160x40');
  await control(phone, 'takeControl');
  expect(sizeOf(phone, pane)).toBe('50x30');
  await control(phone, 'releaseControl');
  await expect.poll(() => sizeOf(phone, pane)).toBe('160x40');
  desktop.close();
  await expect.poll(() => sizeOf(phone, pane)).toBe('90x20');
  await instance.kill();
  expect(await instance.pane(pane)).toMatchObject({ cols: 90, rows: 20 });
});

test('a client that stops reading holds nothing up, and gets the whole screen when it reads again', async () => {
  const instance = createInstance();
  const pane = await instance.script('read go; seq 3000000; echo finished; cat');
  const client = await instance.client();
  const shown = showInXterm(client, pane);
  await expect.poll(() => shown.events).toContainEqual({ type: 'live' });
  const { output } = shown.view.handlers;
  const unread = [];
  shown.view.handlers.output = (bytes, done) => unread.push([Buffer.from(bytes), done]);

  await instance.ok('keys', pane.id, 'Enter');
  await instance.waitForText(pane, 'finished', 60);
  await client.api.panes.list({});
  expect(unread.reduce((sum, [bytes]) => sum + bytes.length, 0)).toBeLessThan(512 * 1024);
  shown.view.handlers.output = output;
  for (const [bytes, done] of unread) output(bytes, done);
  await expect.poll(() => shown.text({ history: true }).split('\n').slice(-10_000, -9_999)).toEqual(['2990002']);
});

test.each([
  ['watched while it ran', 'echo armed; sleep 1000', true],
  ['dead before its output was read', 'echo armed; kill -9 $$', false],
])('the shell gets no mouse report meant for a killed program that was %s', async (_, rest, kill) => {
  const instance = createInstance();
  const pane = await instance.json('new');
  const client = await instance.client();
  const shown = showInXterm(client, pane);
  await client.api.panes.takeControl({ pane: pane.id });
  shown.type(
    `stty -echo; sh -c 'echo $$ > pid; printf "\\033[?1003;1006h"; ${rest.replace('armed', 'arm""ed')}'; echo ba""ck\r`,
  );
  await expect.poll(shown.text).toContain('armed');
  if (kill) process.kill(-Number(readFileSync(join(instance.project, 'pid'), 'utf8')), 'SIGKILL');
  await expect.poll(shown.text).toMatch(/back\n[$#]$/);

  shown.type('\x1b[<35;10;10M');
  shown.type('echo clean-$((6*7))\r');
  await expect.poll(shown.text).toContain('clean-42');
  expect(shown.terminal.modes.mouseTrackingMode).toBe('none');
});
