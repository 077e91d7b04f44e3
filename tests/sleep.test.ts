// What a real agent cannot be made to do on cue. `tests/agents/sleep.test.ts` has the real ones.

import { randomUUID } from 'node:crypto';
import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createCrashes } from './rig/crash.ts';
import { createInstance, isAlive } from './rig/instance.ts';
import { claudeLog } from './rig/logs.ts';
import { reboot } from './rig/reboot.ts';
import { startStandIn } from './rig/stand-in.ts';

/** A stand-in that has finished a turn. Started again, it says only what it is then given to say. */
async function finished(instance, { saved = true } = {}) {
  const agent = await startStandIn(instance, { drawsBox: true });
  const id = agent.conversation ?? randomUUID();
  const log = saved && claudeLog(join(instance.home, '.claude'), agent.cwd, { id }).user('hello').reply('hi');
  agent.hook('SessionStart', { session_id: id, source: 'startup' });
  await agent.report('working');
  await agent.report('done');
  return { ...agent, conversation: id, log };
}

const problemsOf = (client) => Object.values(client.getSnapshot().state.problems).map(({ message }) => message);

test('an agent that would lose something stays awake, and the reason is given', async () => {
  const instance = createInstance({ config: '[agents.homemade]\ncommand = "homemade"' });
  const { api } = await instance.client();
  const refuses = (pane, why) => expect(api.panes.sleep({ pane: pane.id })).rejects.toThrow(why);
  const agent = await finished(instance);
  const unsaved = await finished(instance, { saved: false });
  await refuses(await startStandIn(instance, { options: ['--private'] }), 'a private pane');
  await refuses(await instance.script('sleep 100'), 'no agent runs there');
  await refuses(await startStandIn(instance, { agent: 'homemade' }), 'cannot resume');

  await agent.report('working');
  await refuses(agent, 'a turn is running');
  // Of another client, so that control of the pane holds it back.
  const { api: other } = await instance.client('another');
  const { ticket } = await other.prompts.submit({ pane: agent.id, bytes: Buffer.from('later'), queue: true });
  await agent.report('blocked', { kind: 'permission', message: 'May I?' });
  await refuses(agent, 'it waits for an answer');
  await api.panes.takeControl({ pane: agent.id });
  await agent.report('done');
  await refuses(agent, 'a prompt is queued');
  await instance.ok('queue', '--cancel', ticket);

  await api.panes.send({ pane: agent.id, bytes: Buffer.from('half a thought') });
  await refuses(agent, 'holds a draft');
  agent.say('\r\nChoose a model');
  await instance.waitForText(agent, 'Choose a model');
  await refuses(agent, 'something other than its prompt box');
  await agent.report('done');

  const idle = await instance.run('sleep', '--idle', '--json');
  expect(JSON.parse(idle.stdout)).toMatchObject([{ id: agent.id, asleep: true }]);
  expect(idle).toMatchObject({
    code: 0,
    stderr: expect.stringContaining(`${unsaved.name} cannot sleep: its conversation has not been saved`),
  });
  expect(await instance.ok('ls')).toMatch(new RegExp(`${agent.id} +asleep`));
  expect(await instance.run('sleep', unsaved.name)).toMatchObject({ code: 1 });
});

test('keys reach only the prompt box, once, though waking fails and then stops at a dialog', async () => {
  const instance = createInstance();
  const client = await instance.client();
  const agent = await finished(instance);
  await instance.ok('sleep', agent.id);
  agent.forget();
  const view = client.openView(agent.id, { role: 'desktop', size: null }, { output: (_, done) => done(), event() {} });
  await client.api.panes.takeControl({ pane: agent.id });
  const type = (text) => view.write(Buffer.from(text));
  const fails = (why) => expect.poll(() => problemsOf(client)).toEqual([expect.stringContaining(why)]);

  renameSync(agent.log.path, `${agent.log.path}~`);
  type('\x1b[I\x1b[<35;4;5M\x1b[97;1:3u');
  type('touch ');
  await fails('could not wake. No saved conversation');
  renameSync(`${agent.log.path}~`, agent.log.path);

  const program = join(instance.bin, 'claude');
  renameSync(program, `${program}~`);
  writeFileSync(program, '#!/bin/sh\necho Broken install\nexit 130\n', { mode: 0o755 });
  type('typed');
  await fails('exited as it started');
  expect(await instance.pane(agent)).toMatchObject({ asleep: true, state: 'done', conversation: agent.conversation });
  expect(await instance.read(agent)).toContain('Broken install');
  await expect(client.api.prompts.submit({ pane: agent.id, bytes: Buffer.from('go on') })).rejects.toThrow(
    /could not wake.*stays queued/,
  );
  for (const ticket of Object.keys(client.getSnapshot().state.prompts)) await instance.ok('queue', '--cancel', ticket);
  renameSync(`${program}~`, program);

  type('!');
  await agent.report('blocked', { kind: 'auth', message: 'Sign in?' });
  await fails('What you typed is kept');
  type('y');
  await expect.poll(agent.heard).toBe('y');
  await agent.report('idle');
  await expect.poll(agent.heard).toBe('ytouch typed!');
  await expect.poll(() => problemsOf(client)).toEqual([]);
});

test('it sleeps by the setting, and through a crash at each step and a reboot', async () => {
  const crashes = createCrashes();
  const instance = createInstance({ env: crashes.env });
  const agent = await finished(instance);
  const asleep = { asleep: true, exitCode: null, restorable: false, crashed: null, conversation: agent.conversation };
  const isAsleep = async () => {
    await expect.poll(() => instance.pane(agent)).toMatchObject(asleep);
    const { pid } = await instance.pane(agent);
    await expect.poll(() => isAlive(pid)).toBe(false);
    agent.forget();
  };
  const crashAt = async (point, ...command) =>
    expect(await crashes.during(instance, point, () => instance.run(...command))).toBe(point);

  await crashAt('sleep: recorded', 'sleep', agent.id);
  await isAsleep();
  await reboot(instance);
  await isAsleep();
  expect(await instance.json('inbox')).toMatchObject([{ pane: agent.id, kind: 'done' }]);

  await crashAt('pane: used again', 'prompt', agent.id, 'carry on');
  await expect.poll(() => instance.pane(agent)).toMatchObject({ asleep: false });
  await instance.kill();
  await agent.report('idle');
  await expect.poll(agent.heard).toBe('\x1b[200~carry on\x1b[201~\r');
  await agent.report('working');
  await agent.report('done');
  await crashAt('sleep: signalled', 'sleep', agent.id);
  await isAsleep();

  await instance.ok('keys', agent.id, 'Escape');
  await agent.report('idle');
  await (await instance.client()).api.settings.set({ key: ['sleep_after_minutes'], value: 0.01 });
  await isAsleep();
});
