import { rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { withHermes } from './rig/hermes.ts';
import { isAlive } from './rig/instance.ts';
import { reboot } from './rig/reboot.ts';
import { openTui } from './tui/rig.ts';

const refusal = (message) => ({ code: 1, stderr: expect.stringContaining(message) });

test('assistants are off until enabled, only connect by default, and close when switched off', async () => {
  const { paddock, hermes } = await withHermes('');
  let service = await hermes.serve();
  const client = await paddock.client();
  const state = () => client.getSnapshot().state;
  expect(await paddock.run('assistants', 'ls')).toMatchObject(refusal('Assistants are off'));
  await expect(client.api.agents.models({ agent: 'hermes' })).rejects.toThrow('cannot list its models');
  expect(hermes.calls()).toEqual([]);

  hermes.configure('enabled = true\nstart_service = true');
  const pane = await paddock.json('assistants', 'open', 'ledger');
  expect(pane).toMatchObject({ name: 'ledger', assistant: 'ledger', workspace: null, agent: 'hermes' });
  expect(await paddock.json('assistants', 'ls')).toEqual([
    { id: 'ledger', title: 'Bookkeeper', description: 'Invoices and receipts', pane: pane.id },
    { id: 'plain', title: 'plain', description: '', pane: null },
    { id: 'scout', title: 'Research <b>desk</b>', description: '', pane: null },
  ]);
  await paddock.waitForText(pane, `profile ledger, session ${hermes.sessions()[0].id}`);
  expect(await paddock.ok('ls')).toContain('assistant ledger');
  expect(state().workspaces).toEqual({});
  await expect(client.api.assistants.open({ assistant: 'default' })).rejects.toThrow('no assistant "default"');
  await expect(client.api.groups.promote({ pane: pane.id })).rejects.toThrow('belongs to no workspace');

  const ids = ['nous::big/one', 'custom:lab::big/one', 'custom:lab::small:8b'];
  const models = async () => {
    const catalog = await client.api.agents.models({ agent: 'hermes', refresh: true });
    return [catalog.models.map(({ id }) => id), catalog.error];
  };
  expect(await models()).toEqual([ids, null]);
  hermes.behave({ fails: 'model.options' });
  expect(await models()).toEqual([ids, expect.stringContaining('told to fail')]);

  service.kill();
  await expect.poll(() => state().assistantService.hermes.status).toBe('unreachable');
  expect(await client.api.assistants.open({ assistant: 'ledger' })).toMatchObject({ id: pane.id });
  service = await hermes.serve();
  await expect.poll(() => state().assistantService.hermes).toEqual({ status: 'connected', problem: null, pid: null });

  hermes.configure('');
  await expect.poll(state).toSatisfy(({ panes }) => Object.keys(panes).length === 0);
  expect([state().assistants, state().assistantService, state().closed]).toEqual([{}, {}, {}]);
  expect([isAlive(pane.pid), isAlive(service.pid)]).toEqual([false, true]);

  service.kill();
  await expect.poll(() => isAlive(service.pid)).toBe(false);
  hermes.configure('enabled = true');
  expect(await paddock.run('assistants', 'ls')).toMatchObject(refusal('Run `hermes serve`'));
  rmSync(hermes.program);
  expect(await paddock.run('assistants', 'ls')).toMatchObject(refusal('Hermes is not installed'));
});

test('a Bot Chat is created once, through a killed server, a race, doubt and a reboot', async () => {
  const { paddock, hermes } = await withHermes();
  await hermes.serve();
  const client = await paddock.client();
  const open = async () => {
    await expect.poll(() => client.getSnapshot().status).toBe('online');
    return client.api.assistants.open({ assistant: 'scout' });
  };

  hermes.behave({ fails: 'session.list' });
  await expect(open()).rejects.toThrow('told to fail');
  expect(hermes.calls('session.create')).toEqual([]);

  // The dead server's call is still under way when the next server makes its own.
  hermes.behave({ holds: 'session.title' });
  const lost = open().catch(({ code }) => code);
  await expect.poll(() => hermes.calls('session.title')).toHaveLength(1);
  await paddock.kill();
  expect(await lost).toBe('disconnected');
  const racing = Promise.all([open(), open(), open()]);
  await expect.poll(() => hermes.calls('session.title')).toHaveLength(2);
  hermes.behave({});
  const [pane, ...others] = await racing;
  expect(others.map(({ id }) => id)).toEqual([pane.id, pane.id]);
  const chats = hermes.sessions();
  expect(chats).toEqual([{ id: expect.any(String), profile: 'scout', title: 'Bot Chat', hidden: true }]);
  await paddock.waitForText(pane, `session ${chats[0].id}`);

  await reboot(paddock);
  expect(await paddock.pane(pane)).toMatchObject({ restorable: false, exitCode: -1, workspace: null });
  hermes.behave({ listsNothing: true });
  await expect(open()).rejects.toThrow('did not list it');
  hermes.behave({});
  expect(await open()).toMatchObject({ id: pane.id, exitCode: null, conversation: chats[0].id });
  expect(hermes.calls('session.create')).toHaveLength(2);
  expect(hermes.calls('prompt.submit')).toEqual([]);
  expect([hermes.sessions(), client.getSnapshot().state.workspaces]).toEqual([chats, {}]);
});

test('a service that Paddock started is known after a crash, and ends with the switch or the server', async () => {
  const on = 'enabled = true\nstart_service = true';
  const { paddock, hermes } = await withHermes(on);
  hermes.behave({ hidesToken: true });
  writeFileSync(hermes.file('broken'), '');
  expect(await paddock.run('assistants', 'ls')).toMatchObject(refusal('ended as it started'));
  rmSync(hermes.file('broken'));
  const client = await paddock.client();
  const { service } = await client.api.assistants.refresh({});
  expect(service).toEqual({ status: 'connected', problem: null, pid: expect.any(Number) });

  await paddock.kill();
  expect((await (await paddock.client()).api.assistants.refresh({})).service).toEqual(service);
  hermes.configure('enabled = true');
  await expect.poll(() => isAlive(service.pid)).toBe(false);

  hermes.configure(on);
  const { pid } = (await (await paddock.client()).api.assistants.refresh({})).service;
  expect(isAlive(pid)).toBe(true);
  await paddock.ok('server', 'stop', '--yes');
  expect(isAlive(pid)).toBe(false);
});

test('an assistant opens in a terminal, and is a guest of the terminal workspace', async () => {
  const { paddock, hermes } = await withHermes();
  await hermes.serve();
  const attached = openTui(paddock, ['assistants', 'open', 'ledger']);
  await attached.shows('profile ledger');
  attached.type('hello\r');
  await attached.shows('heard hello');
  const tui = openTui(paddock, ['tui', '--agent', 'hermes', '--yes']);
  await tui.shows('profile undefined');
  tui.command('w');
  await tui.shows('Assistants');
  tui.type('jj\r');
  await tui.shows('heard hello');
});
