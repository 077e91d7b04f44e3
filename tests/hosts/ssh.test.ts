import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { write } from '../rig/git.ts';
import { createInstance } from '../rig/instance.ts';
import { freePort, PASSWORD, REMOTE_UID } from '../rig/sshd.ts';
import { openTerminal } from '../rig/terminal.ts';
import { addHost, sshTest, startMachine } from './rig.ts';

const DESKTOP = { role: 'desktop', size: { cols: 80, rows: 24 } };
const IGNORE = { output: (_, shown) => shown(), event() {} };

sshTest(
  'a host with no Node gets Paddock, and its panes outlast an upgrade, crashes on both sides and a logout',
  async () => {
    const machine = await startMachine();
    const instance = createInstance({ env: { LAPTOP_SECRET: 'hush' } });
    const refused = await instance.run('host', 'add', 'far', '--ssh', 'box', '--ssh-config', machine.config);
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('add --yes') });
    expect([readdirSync(machine.home), await instance.json('host', 'ls')]).toEqual([[], []]);

    machine.run('mkdir -p "my project" && echo hello >"my project/a.txt" && cd "my project" && git init -q');
    const far = await addHost(instance, machine);
    const twice = await instance.run('host', 'add', 'again', '--ssh', 'direct', '--ssh-config', machine.config);
    expect(twice).toMatchObject({ code: 1, stderr: expect.stringContaining('that host already, as far') });
    const connections = machine.wire.connections;
    const pane = await far.json('new', '--cwd', '~/my project', '--', 'sh', '-c', 'id -u; env; echo listed; exec cat');
    await far.ok('wait', pane.id, '--text', 'listed');
    const printed = await far.ok('read', pane.id, '--history');
    expect([printed.split('\n')[0], pane.cwd]).toEqual([`${REMOTE_UID}`, join(machine.home, 'my project')]);
    expect(printed).not.toMatch(/LAPTOP_SECRET|PADDOCK_HOME/);
    expect(await instance.ok('--host', 'FAR:my project', 'review', 'diff')).toContain('+hello');
    expect([await instance.json('ls'), await instance.json('ls', '--all-hosts')]).toMatchObject([
      [],
      [{ id: pane.id, host: 'far' }],
    ]);

    const client = await far.client();
    await client.api.panes.takeControl({ pane: pane.id });
    const { path } = await client.api.panes.upload({ pane: pane.id, name: 'shot.png', bytes: Buffer.from('image') });
    expect([path.startsWith(machine.home), readFileSync(path, 'utf8')]).toEqual([true, 'image']);
    await client.api.panes.releaseControl({ pane: pane.id });

    const port = await freePort();
    const node = `${machine.home}/.local/share/paddock/host/node`;
    const site = await far.json(
      'new',
      '--',
      node,
      '-e',
      `http.createServer((_, r) => r.end('dev')).listen(${port}, '127.0.0.1', () => console.log('up'))`,
    );
    await far.ok('wait', site.id, '--text', 'up');
    const forwarded = await instance.json('host', 'forward', 'far', `${port}`);
    expect([forwarded.port === port, await (await fetch(`http://127.0.0.1:${forwarded.port}`)).text()]).toEqual([
      false,
      'dev',
    ]);

    // A newer build on the laptop.
    const newer = join(instance.root, 'newer');
    cpSync(join(instance.cli[1], '../..'), newer, {
      recursive: true,
      filter: (file) => !file.endsWith('node_modules'),
    });
    symlinkSync(join(instance.cli[1], '../../node_modules'), join(newer, 'node_modules'));
    writeFileSync(join(newer, 'package.json'), JSON.stringify({ version: '9.9.9', type: 'module' }));
    instance.cli[1] = join(newer, 'dist/paddock.js');
    await instance.ok('server', 'restart');
    await expect.poll(far.info).toMatchObject({ status: 'online', outdated: true });
    await instance.ok('host', 'upgrade', 'far', '--yes');
    await expect.poll(far.info).toMatchObject({ status: 'online', outdated: false, version: '9.9.9' });
    await instance.kill();
    machine.run(`kill -9 ${(await far.json('server', 'status')).pid}`);
    await expect.poll(async () => (await far.run('ls')).code).toBe(0);
    expect(machine.wire.connections).toBe(connections);

    await instance.ok('host', 'rm', 'far');
    const again = await addHost(instance, machine);
    const terminal = openTerminal(instance, ['attach', pane.id, '--control', '--host', 'far']);
    await expect.poll(terminal.text).toContain('shot.png');
    terminal.type('still here\r');
    await again.ok('wait', pane.id, '--text', 'still here');
    expect((await again.json('ls'))[0]).toMatchObject({ pid: pane.pid, exitCode: null });

    // A server that was stopped stays so on a new connection, and when it is only asked after.
    await again.ok('server', 'stop', '--yes');
    await instance.ok('server', 'stop', '--yes');
    await expect.poll(again.info).toMatchObject({ status: 'offline', detail: expect.stringContaining('not running') });
    expect(await again.run('server', 'status')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('not running'),
    });
    // One that went down with its machine is started.
    const { pid, keeperPid } = await again.json('server', 'start');
    await instance.ok('server', 'stop', '--yes');
    machine.run(`kill -STOP ${pid} ${keeperPid}; kill -9 ${pid} ${keeperPid}`);
    await again.becomes('online');
  },
);

sshTest(
  'keys that a cut link held up never land, a dead host slows nothing, and an agent here is no person there',
  async () => {
    const machine = await startMachine();
    const instance = createInstance();
    const far = await addHost(instance, machine);
    const pane = await far.json('new', '--', 'sh', '-c', 'stty raw -echo; printf ready; exec cat >heard');
    await far.ok('wait', pane.id, '--text', 'ready');
    const heard = () => readFileSync(join(machine.home, 'heard'), 'utf8');
    const client = await far.client();
    const view = client.openView(pane.id, DESKTOP, IGNORE);
    await client.api.panes.takeControl({ pane: pane.id });
    view.write(Buffer.from('a'));
    await expect.poll(heard).toBe('a');

    machine.wire.cut();
    view.write(Buffer.from('late'));
    const agent = await instance.script(
      `printf '\\033]7501;state=working:app=script\\007'; read -r _; paddock --host far pair; echo over`,
    );
    expect(await instance.json('inbox')).toEqual([]);
    // ssh itself has not given up yet, so what it holds is delivered.
    await expect.poll(() => client.getSnapshot().status).toBe('offline');
    machine.wire.restore();
    await expect.poll(() => client.getSnapshot().status, { timeout: 40_000 }).toBe('online');
    await far.ok('send', pane.id, 'b', '--take');
    await expect.poll(heard).toBe('ab');

    await instance.ok('keys', agent.id, 'Enter');
    await instance.waitForText(agent, 'over');
    expect(await instance.read(agent)).toContain('may not pair a device');
  },
);

sshTest('a plain host has its questions put to the user, its agents found, and nothing installed', async () => {
  const machine = await startMachine();
  const report = (state) => `printf '\\033]7501;state=${state}:app=claude-code\\007'`;
  write(machine.home, {
    '.profile': 'echo noise; PATH=$HOME/tools:$PATH',
    'tools/claude': `#!/bin/sh\nprintf '<%s>' "$PWD" "$@"; ${report('working')}; read -r _`,
    "it's here/.keep": '',
  });
  machine.own();
  machine.run('chmod +x tools/claude');
  const instance = createInstance({ env: { LAPTOP_SECRET: 'hush' } });
  const add = ['host', 'add', 'far', '--ssh', 'asking', '--ssh-config', machine.config, '--plain', '--yes'];
  expect(await instance.run(...add)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('key fingerprint is SHA256:'),
  });
  expect(existsSync(join(machine.config, '../unknown'))).toBe(false);

  const terminal = openTerminal(instance, add);
  await expect.poll(terminal.text).toContain('Are you sure you want to continue');
  terminal.type('yes\r');
  await expect.poll(terminal.text).toContain('password:');
  terminal.type(`${PASSWORD}\r`);
  expect(await terminal.exited).toBe(0);
  await expect.poll(terminal.text).toContain('far is online. Agents: claude');
  expect(terminal.output()).not.toContain(PASSWORD);

  const prompt = `it's $(id) \\n "é" 100%`;
  const pane = await instance.json('new', '--host', "far:it's here", '--agent', 'claude', '--prompt', prompt);
  expect(await instance.json('wait', pane.id, '--state', 'working')).toMatchObject({
    agent: 'claude',
    plainHost: 'far',
  });
  expect(await instance.read(pane)).toContain(`<${machine.home}/it's here><--><${prompt}>`);
  expect(await instance.ok('ls')).toContain('on far; ends with the connection');
  await instance.kill();
  await instance.ok('keys', pane.id, 'Enter');
  await expect.poll(() => instance.pane(pane)).toMatchObject({ agent: null, exitCode: null });
  await expect.poll(() => instance.read(pane)).toMatch(/\$\s*$/);
  await instance.ok('send', pane.id, 'echo "[$LAPTOP_SECRET]$((6 * 7))"', '--enter');
  await instance.waitForText(pane, '[]42');
  expect((await instance.run('--host', 'far', 'history')).stderr).toContain('a plain host, which has only panes');
  expect(readdirSync(machine.home).sort()).toEqual(['.profile', "it's here", 'tools']);

  machine.wire.close();
  expect(await instance.json('wait', pane.id, '--exit')).toMatchObject({ exitCode: 255 });
  await expect.poll(() => instance.json('host', 'ls')).toMatchObject([{ status: 'offline' }]);
});
