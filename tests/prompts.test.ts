// A prompt reaches the prompt box, or nothing is pressed. `agents/prompts.test.ts` asks the same of the real CLIs.

import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createCrashes } from './rig/crash.ts';
import { createInstance } from './rig/instance.ts';
import { reboot } from './rig/reboot.ts';
import { smallDisk, testOnSmallDisk } from './rig/small-disk.ts';
import { startStandIn } from './rig/stand-in.ts';

const paste = (text) => `\x1b[200~${text}\x1b[201~`;
const refusedWith = (text) => ({ code: 1, stderr: expect.stringContaining(text) });
const waitingIn = async (instance) => (await instance.json('queue')).map(({ waiting }) => waiting);

test('under a dialog that was not reported Enter is never pressed, and the inbox shows that dialog', async () => {
  const instance = createInstance();
  const agent = await startStandIn(instance, { echoes: false });
  await agent.report('idle');
  agent.say('Delete everything? > Yes  No');
  expect(await instance.run('prompt', agent.id, 'No', '--force')).toMatchObject(refusedWith('Nothing was pressed'));
  const [{ id }] = await instance.json('queue');
  await expect
    .poll(instance.inbox)
    .toMatchObject([{ kind: 'unsent', prompts: [id], text: expect.stringContaining('Delete everything?') }]);
  expect(agent.heard()).toBe(paste('No'));

  expect(await instance.ok('queue', '--print', id)).toBe('No\n');
  await instance.ok('queue', '--cancel', id);
  expect(await instance.json('inbox')).toEqual([]);
});

test('a draft outlives the server, is never sent with a prompt, and can be overruled once it has gone', async () => {
  const instance = createInstance();
  const agent = await startStandIn(instance);
  await agent.report('idle');
  await instance.ok('send', agent.id, 'half');
  await instance.kill();
  expect(await instance.run('prompt', agent.id, 'script')).toMatchObject(refusedWith('draft'));
  expect(await instance.run('prompt', agent.id, 'script', '--force')).toMatchObject(refusedWith('not show alone'));
  expect(agent.heard()).toBe(`half${paste('script')}`);

  agent.say('\x1b[2J\x1b[Hempty\r\n');
  await instance.waitForText(agent, 'empty');
  const sending = instance.run('queue', '--send', (await instance.json('queue'))[0].id);
  await expect.poll(agent.heard).toBe(`half${paste('script')}${paste('script')}\r`);
  await agent.report('working');
  expect((await sending).code).toBe(0);
});

test('a prompt that waits behind what Enter left in the box is in the inbox', async () => {
  const instance = createInstance();
  const agent = await startStandIn(instance, { drawsBox: true });
  await agent.report('idle');
  await instance.ok('send', agent.id, '/nonsense', '--enter');
  await instance.ok('prompt', agent.id, 'behind it', '--queue');
  await expect.poll(instance.inbox).toMatchObject([{ kind: 'unsent' }]);
  expect(agent.heard()).not.toContain('behind it');
});

test('an answer by keys needs its request on the screen', async () => {
  const instance = createInstance();
  const agent = await startStandIn(instance);
  await agent.report('blocked', { kind: 'permission', message: 'approve Bash: make' });
  agent.say('\x1b[2J\x1b[H1. Trust this folder');
  await instance.waitForText(agent, 'Trust');
  const [{ id }] = await instance.json('inbox');
  expect(await instance.run('answer', id, 'allow')).toMatchObject(refusedWith('not on its screen'));
  expect(agent.heard()).toBe('');
});

test("a denial's reason comes before what was queued, and a spent quota holds back the rest", async () => {
  const instance = createInstance();
  const agent = await startStandIn(instance);
  await agent.report('blocked', { kind: 'permission', message: 'approve Bash: make' });
  for (const text of ['one', 'two']) await instance.ok('prompt', agent.id, text, '--queue');
  const denying = instance.run('answer', (await instance.json('inbox'))[0].id, 'deny', '--reason', 'wrong');
  await expect.poll(agent.heard).toBe('\x1b');
  await agent.report('idle');
  await expect.poll(agent.heard).toBe(`\x1b${paste('I denied that: wrong')}\r`);
  await agent.report('working');
  await denying;

  agent.hook('StopFailure', { error: 'rate_limit' });
  expect(await agent.report('error', { becomes: 'failed' })).toMatchObject({ reason: 'quota' });
  await expect.poll(() => waitingIn(instance)).toEqual(['its quota has not reset yet', expect.any(String)]);
  expect(agent.heard()).not.toContain('one');
});

test.for(['prompt: pasted', 'prompt: entered'])(
  'after a crash at "%s", Enter is pressed once at most',
  async (point) => {
    const crashes = createCrashes();
    const instance = createInstance({ env: crashes.env });
    const agent = await startStandIn(instance, { drawsBox: true });
    await agent.report('idle');
    expect(await crashes.during(instance, point, () => instance.run('prompt', agent.id, 'once'))).toBe(point);
    await expect.poll(agent.heard).toBe(`${paste('once')}\r`);
    await agent.report('working');
    await agent.report('done');
    await instance.ok('queue');
    expect(agent.heard()).toBe(`${paste('once')}\r`);
  },
);

testOnSmallDisk('on a full disk a queued prompt waits, and is typed once afterwards', async () => {
  const disk = smallDisk();
  const instance = createInstance({ env: { PADDOCK_HOME: disk } });
  const agent = await startStandIn(instance);
  await agent.report('working');
  await instance.ok('prompt', agent.id, 'once');
  expect(() => writeFileSync(join(disk, 'filler'), Buffer.alloc(50 * 2 ** 20))).toThrow('ENOSPC');
  await agent.report('done');
  await expect.poll(() => waitingIn(instance)).toEqual([expect.stringContaining('could not be recorded')]);
  expect(agent.heard()).toBe('');

  await instance.kill();
  rmSync(join(disk, 'filler'));
  await agent.report('done');
  await expect.poll(agent.heard).toBe(`${paste('once')}\r`);
});

test.for(['power cut', 'shutdown'])('after a %s the inbox has what each agent had for you', async (how) => {
  const instance = createInstance();
  writeFileSync(join(instance.home, '.profile'), `PATH=${instance.bin}:$PATH`);
  const agents = [];
  for (const name of ['asking', 'busy', 'finished', 'resting'])
    agents.push(await startStandIn(instance, { options: ['--name', name] }));
  const [asking, busy, finished, resting] = agents;
  await asking.report('blocked', { kind: 'permission', message: 'approve Bash: make' });
  await busy.report('working');
  await instance.ok('prompt', busy.id, 'and then this');
  await finished.report('working');
  await finished.report('done', { message: 'All green' });
  await resting.report('idle');
  await reboot(instance, how);

  const items = async () => Object.fromEntries((await instance.json('inbox')).map((item) => [item.pane, item]));
  const [{ id: ticket }] = await instance.json('queue');
  const expected = {
    [asking.id]: expect.objectContaining({ kind: 'interrupted', text: expect.stringContaining('make'), answers: [] }),
    [busy.id]: expect.objectContaining({ kind: 'interrupted', prompts: [ticket] }),
    [finished.id]: expect.objectContaining({ kind: 'done', text: 'All green' }),
  };
  expect(await items()).toEqual(expected);
  expect(await instance.ok('inbox')).toContain(`paddock queue --send ${ticket}`);
  expect(await instance.ok('queue', '--print', ticket)).toBe('and then this\n');

  for (const agent of agents) agent.forget();
  await instance.ok('restore', '--yes');
  await busy.report('idle');
  expect(await items()).toEqual(expected);
  expect(busy.heard()).toBe('');
  const sending = instance.run('queue', '--send', ticket);
  await expect.poll(busy.heard).toBe(`${paste('and then this')}\r`);
  await busy.report('working');
  expect((await sending).code).toBe(0);
  expect(Object.keys(await items()).sort()).toEqual([asking.id, finished.id].sort());
});
