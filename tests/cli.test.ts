import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createInstance, isAlive } from './rig/instance.ts';

test('help and server status start nothing', async () => {
  const instance = createInstance({ sharesBuild: false });
  expect(await instance.ok()).toContain('Usage: paddock');
  expect(await instance.ok('--version')).toMatch(/^\d+\.\d+\.\d+\n$/);
  expect(await instance.run('server', 'status')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('not running'),
  });
  expect(existsSync(instance.state)).toBe(false);
});

test('each kind of failure has its exit status, and names its cause', async () => {
  const instance = createInstance();
  await instance.script('cat', '--name', 'Worker');
  await instance.script('exit 5', '--name', 'gone');
  await instance.ok('wait', 'gone', '--exit');
  const cases = [
    [2, 'unknown command', 'lst'],
    [2, '120x40', 'new', '--size', 'big'],
    [2, 'need --agent', 'new', '--prompt', 'hi'],
    [2, 'exactly one', 'wait', 'worker'],
    [2, 'The states are', 'wait', 'worker', '--state', 'busy'],
    [1, 'Did you mean "Worker"?', 'read', 'wroker'],
    [1, 'limit is 1000 × 500', 'new', '--size', '1001x40'],
    [1, 'is taken', 'new', '--name', 'WORKER'],
    [1, 'is taken', 'rename', 'gone', 'worker'],
    [1, 'A name has', 'new', '--name', '\x1b[2J'],
    [1, 'does not exist', 'new', '--cwd', 'nowhere'],
    [1, 'was not found on PATH', 'new', '--', 'no-such-program'],
    [1, 'Did you mean "claude"?', 'new', '--agent', 'cluade'],
    [1, 'is not installed', 'new', '--agent', 'codex'],
    [1, 'is not a key', 'keys', 'worker', 'y', 'Entr'],
    [1, 'limit of 16 MB', 'send', 'worker', '-', { input: Buffer.alloc(16 * 2 ** 20 + 1, 'x') }],
    [1, 'has exited', 'send', 'gone', 'x'],
    [1, 'exited with code 5', 'wait', 'gone', '--text', 'never'],
    [1, 'add --yes', 'stop', 'worker'],
    [1, 'add --yes', 'server', 'stop'],
    [1, 'needs a terminal', 'attach', 'worker'],
    [3, 'Timed out', 'wait', 'worker', '--exit', '--timeout', '0.1'],
  ];
  for (const [code, cause, ...args] of cases) {
    expect(await instance.run(...args), args[0]).toEqual({ code, stdout: '', stderr: expect.stringContaining(cause) });
  }
  expect(await instance.json('ls')).toMatchObject([{ name: 'Worker' }, { name: 'gone' }]);
  expect(await instance.ok('read', 'worker')).toBe('');
});

test('a pane has the documented fields, and can be renamed', async () => {
  const instance = createInstance();
  mkdirSync(join(instance.project, 'sub dir'));
  const pane = await instance.script('stty size; pwd; cat', '--cwd', 'sub dir', '--size', '90x20');
  const cwd = join(instance.project, 'sub dir');
  expect(pane).toMatchObject({
    id: expect.any(String),
    cwd,
    cols: 90,
    rows: 20,
    agent: null,
    state: null,
    reason: null,
    exitCode: null,
  });
  await instance.waitForText(pane, `20 90\n${cwd}`);
  await instance.ok('rename', pane.name, 'Écurie');
  await instance.kill();
  expect(await instance.ok('ls')).toMatch(new RegExp(`Écurie +${pane.id} +running`));
  expect(await instance.json('read', 'éCURIE')).toEqual({ text: `20 90\n${cwd}` });
});

test('server stop ends every pane, and the next command starts afresh', async () => {
  const instance = createInstance();
  const pane = await instance.json('new');
  const { pid, keeperPid } = await instance.status();
  await instance.ok('server', 'stop', '--yes');
  await expect.poll(() => [pane.pid, pid, keeperPid].filter(isAlive)).toEqual([]);
  expect(await instance.json('ls')).toEqual([]);
});

test('an instance works under a path too long for a socket address, and under XDG directories', async () => {
  const { root } = createInstance();
  const deep = createInstance({ env: { PADDOCK_HOME: join(root, 'a long name '.repeat(12)) } });
  await deep.waitForText(await deep.script('echo deep; cat'), 'deep');
  await deep.kill();
  const xdg = createInstance({ env: { PADDOCK_HOME: undefined } });
  await xdg.ok('new');
  expect(existsSync(join(xdg.home, '.local/state/paddock/server.sock'))).toBe(true);
});

test('doctor finds a broken config, and fails', async () => {
  expect(await createInstance().ok('doctor')).toMatch(/ok +server[\s\S]*absent +agent claude/);
  const { code, stdout } = await createInstance({ config: 'shell = /bin/zsh\n' }).run('doctor');
  expect([code, stdout]).toEqual([1, expect.stringMatching(/failed +config +.*config\.toml:1/)]);
});
