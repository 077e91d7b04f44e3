import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProject, openTui, openWithMain } from './rig.ts';

test('the plan finds the project root, and changes nothing', async () => {
  const instance = createProject({ config: 'agent = "codex"\n[tui]\nprefix = "C-a"', sharesBuild: false });
  const at = (...path) => join(instance.project, ...path);
  mkdirSync(at('app', 'vendor', 'deep'), { recursive: true });
  const plan = (cwd, ...flags) => instance.json('tui', 'plan', ...flags, { cwd });
  writeFileSync(at('app', 'paddock.toml'), 'agent = "claude"');
  expect(await plan(at('app', 'vendor'))).toMatchObject({ root: at('app', 'vendor'), agent: { id: 'codex' } });

  execFileSync('git', ['init', '-q', instance.project], { env: instance.env });
  expect(await plan(at('app', 'vendor'))).toMatchObject({ root: at('app'), agent: { id: 'claude' }, prefix: 'C-a' });
  writeFileSync(at('app', 'vendor', '.git'), 'gitdir: ../../.git/modules/vendor');
  expect(await plan(at('app', 'vendor', 'deep'))).toMatchObject({ root: at('app', 'vendor'), projectConfig: null });
  expect(await plan(at(), '--config', 'app/paddock.toml')).toMatchObject({ root: at('app'), agent: { id: 'claude' } });

  expect(await instance.ok('tui', 'plan')).toMatch(/`paddock` would +open the terminal workspace, and start no agent/);
  expect(await plan(at(), '--agent', 'codex')).toMatchObject({ action: 'start' });
  expect(await instance.ok('tui', 'recovery')).toContain('Nothing to recover');
  expect(await instance.ok('tui', 'inspect')).toContain('No terminal workspace');
  expect(await instance.ok('tui')).toContain('Usage: paddock tui');
  expect(readdirSync(instance.data)).toEqual(['config.toml']);
});

test('the first launch of a group asks, creates nothing if cancelled, and later launches reconnect', async () => {
  const instance = createProject();
  writeFileSync(join(instance.project, 'paddock.toml'), '');
  const cancelled = openTui(instance, ['--config', 'paddock.toml']);
  await cancelled.shows('1  Codex  (default: first installed)\n  2  Claude Code');
  cancelled.type('7\r2\r');
  await cancelled.shows(`Start Claude Code in ${instance.project}?`);
  cancelled.type('q\r');
  expect(await cancelled.exited).toBe(1);
  const client = await instance.client();
  const { panes, workspaces, groups } = client.getSnapshot().state;
  expect([panes, workspaces, groups, existsSync(join(instance.data, 'config.toml'))]).toEqual([{}, {}, {}, false]);

  const tui = openTui(instance, ['--config', 'paddock.toml']);
  await tui.shows('Choose the main agent');
  tui.type('2\r\r');
  await tui.shows('whenever you select it');
  tui.type('y\r');
  await tui.statusIs('CONTROL READY INPUT ON');
  expect(readFileSync(join(instance.data, 'config.toml'), 'utf8')).toContain('control = "auto"');
  tui.command('d');
  expect(await tui.exited).toBe(0);

  await openTui(instance).shows('ready');
  expect(await instance.json('ls')).toMatchObject([{ agent: 'claude', cwd: instance.project }]);
  expect(await instance.json('tui', 'plan')).toMatchObject({ agent: { id: 'claude', because: 'last used' } });
});

test('a main agent that has stopped is not restarted until the user says so', async () => {
  const { instance, tui, main } = await openWithMain();
  await tui.control();
  tui.type('\x04');
  await tui.shows('Main has stopped');
  tui.hangUp();
  await instance.kill();

  const unasked = openTui(instance, ['--yes']);
  await unasked.shows('Main has stopped');
  const asked = openTui(instance);
  await asked.shows('The main agent (claude) has stopped');
  expect(asked.text()).not.toContain('resume');
  asked.type('q\r');
  const { choices } = await instance.json('tui', 'recovery');
  expect(choices.map(({ command }) => command)).toEqual([
    'paddock tui --new --agent claude',
    `paddock read ${main.name} --history`,
    `paddock stop ${main.name}`,
  ]);
  expect(await openTui(instance, ['--resume']).exited).toBe(1);
  expect(await instance.json('ls')).toHaveLength(1);

  await openTui(instance, ['--new', '--agent', 'codex', '--yes']).shows('codex in project');
  await unasked.shows('codex in project');
  await openTui(instance, ['--new', '--yes']).shows('still running');
  expect(await instance.json('ls')).toMatchObject([{ id: main.id }, { agent: 'codex' }]);
});

test('starts that race make one main agent, and one that fails leaves no record', async () => {
  const instance = createProject({ config: '[agents.absent]\ncommand = "no-such-program"' });
  const clients = await Promise.all([instance.client(), instance.client(), instance.client()]);
  const { api } = clients[0];
  const { id: workspace } = await api.workspaces.open({ path: instance.project });
  await expect(api.groups.start({ workspace, how: 'first', agent: 'absent' })).rejects.toThrow('not installed');
  expect(await instance.json('tui', 'recovery')).toMatchObject({ status: 'none' });

  for (const how of ['first', 'new']) {
    const groups = await Promise.all(clients.map(({ api }) => api.groups.start({ workspace, how, agent: 'claude' })));
    const panes = await api.panes.list({});
    expect(panes).toHaveLength(1);
    expect(groups.map(({ main }) => main.pane)).toEqual(Array(3).fill(panes[0].id));
    await api.panes.stop({ pane: panes[0].id });
    await expect(api.groups.start({ workspace, how: 'first', agent: 'claude' })).rejects.toThrow('has stopped');
  }
});

test('a start that the server does not live to finish is reported, and not repeated', async () => {
  const instance = createProject();
  const profile = join(instance.home, '.profile');
  writeFileSync(profile, 'while [ -d "$HOME" ] && [ ! -e "$HOME/go" ]; do sleep 0.1; done\n', { flag: 'a' });
  const client = await instance.client();
  const { id: workspace } = await client.api.workspaces.open({ path: instance.project });
  const started = client.api.groups.start({ workspace, how: 'first', agent: 'claude' }).catch(({ code }) => code);
  await expect.poll(() => client.getSnapshot().state.groups[workspace]?.main.status).toBe('starting');
  await instance.kill();
  writeFileSync(join(instance.home, 'go'), '');

  expect(await started).toBe('disconnected');
  expect(await instance.ok('tui', 'recovery')).toMatch(/interrupted[\s\S]*paddock tui --new --agent claude/);
  expect(await instance.json('ls')).toEqual([]);
  const tui = openTui(instance, ['--yes']);
  await tui.shows('The start was interrupted');
  tui.command('s');
  await tui.shows('2  Claude Code');
  tui.type('2');
  await tui.shows('ready');
  expect(await instance.json('tui', 'recovery')).toMatchObject({ status: 'running' });
});
