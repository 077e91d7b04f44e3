import { cpSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { processes } from '../src/platform/processes.ts';
import { createInstance, isAlive } from './rig/instance.ts';
import { showInXterm } from './rig/xterm.ts';

const COUNTER = 'i=0; while :; do i=$((i+1)); echo $i; sleep 0.05; done';

async function countOf(instance, pane) {
  const numbers = (await instance.read(pane, '--history')).split('\n').filter(Boolean).map(Number);
  expect(numbers).toEqual(numbers.map((_, index) => index + 1));
  return numbers.length;
}

/** A copy of the package that a test may change, as `npm install` would. */
function installedCopy() {
  const source = process.env.PADDOCK_TEST_PACKAGE;
  const packageRoot = join(createInstance().root, 'package');
  cpSync(source, packageRoot, { recursive: true, filter: (path) => !path.endsWith('node_modules') });
  symlinkSync(join(source, 'node_modules'), join(packageRoot, 'node_modules'));
  const edit = (file, change) =>
    writeFileSync(join(packageRoot, file), change(readFileSync(join(packageRoot, file), 'utf8')));
  const setVersion = (version) => edit('package.json', (text) => JSON.stringify({ ...JSON.parse(text), version }));
  return { instance: createInstance({ packageRoot }), edit, setVersion };
}

test('closing one stubborn pane and killing the server costs the other 29 counters nothing', async () => {
  const instance = createInstance();
  const { api } = await instance.client();
  const start = (line) => api.panes.create({ cwd: instance.project, env: instance.env, args: ['sh', '-c', line] });
  const counters = await Promise.all(Array.from({ length: 29 }, () => start(COUNTER.replace('0.05', '0.25'))));
  const stubborn = await start(`trap '' HUP TERM INT; ${COUNTER}`);
  await instance.waitForText(stubborn, '2');

  const stopping = instance.run('stop', stubborn.id, '--yes');
  await expect.poll(() => isAlive(stubborn.pid)).toBe(false);
  await instance.kill();
  await stopping;

  await expect.poll(async () => (await instance.panes()).map(({ pid }) => pid)).toEqual(counters.map(({ pid }) => pid));
  expect(processes.all().filter(({ pid }) => processes.variable(pid, 'PADDOCK_PANE') === stubborn.id)).toEqual([]);
  for (const pane of counters) {
    const before = await countOf(instance, pane);
    await instance.waitForText(pane, `${before}\n${before + 1}`);
  }
});

test('kills of the server and the keeper in turn lose no byte of a flood', async () => {
  const instance = createInstance();
  const panes = [];
  // Each line is redrawn many times, so the history stays short while megabytes pass.
  const flood = `const { writeSync } = require('fs');
    for (let line = 1; !require('fs').existsSync('enough'); line++) {
      for (let column = 0; column < 100; column++) writeSync(1, 'x' + '\\x1b[31m\\x1b[0m'.repeat(60));
      writeSync(1, ' ' + line + '\\n');
      if (line >= 9000) break;
    }`;
  for (let index = 0; index < 2; index++) panes.push(await instance.json('new', '--', 'node', '-e', flood));
  for (let round = 0; round < 5; round++) {
    await instance.kill('pid');
    await instance.kill('keeperPid');
  }
  writeFileSync(join(instance.project, 'enough'), '');
  for (const pane of panes) {
    expect(await instance.json('wait', pane.id, '--exit')).toMatchObject({ pid: pane.pid, exitCode: 0 });
    const lines = (await instance.read(pane, '--history')).trimEnd().split('\n');
    expect(lines).toEqual(lines.map((_, index) => `${'x'.repeat(100)} ${index + 1}`));
  }
});

test('a program that exits while there is no server keeps its last words and its exit code', async () => {
  const instance = createInstance();
  const pane = await instance.script('echo waiting; until [ -e go ]; do sleep 0.05; done; echo goodbye; exit 7');
  const { pid, keeperPid } = await instance.status();
  process.kill(keeperPid, 'SIGSTOP');
  process.kill(pid, 'SIGKILL');
  writeFileSync(join(instance.project, 'go'), '');
  await expect.poll(() => isAlive(pane.pid)).toBe(false);
  process.kill(keeperPid, 'SIGCONT');

  expect(await instance.json('wait', pane.id, '--exit')).toMatchObject({ exitCode: 7 });
  await instance.kill();
  expect(await instance.pane(pane)).toMatchObject({ exitCode: 7 });
  expect(await instance.read(pane)).toBe('waiting\ngoodbye\n');
});

test('a view and a wait carry on through a kill, and control does not', async () => {
  const instance = createInstance();
  const pane = await instance.json('new');
  const client = await instance.client();
  const shown = showInXterm(client, pane);
  await client.api.panes.takeControl({ pane: pane.id });
  const waiting = instance.run('wait', pane.id, '--text', 'after-42');
  shown.type('echo before-$((6*7))\r');
  await expect.poll(shown.text).toContain('before-42');

  await instance.kill();
  expect(shown.type('echo never\r')).toBe(false);
  await instance.ok('send', pane.id, 'echo after-$((6*7))', '--enter');
  await expect.poll(shown.text).toMatch(/before-42[\s\S]*after-42/);
  expect(shown.text()).not.toContain('never');
  expect((await waiting).code).toBe(0);
});

test('a suspended server is reported as unresponsive, and is neither killed nor doubled', async () => {
  const { instance, setVersion } = installedCopy();
  const pane = await instance.script(COUNTER);
  const before = await instance.status();
  setVersion('99.0.0');
  process.kill(before.pid, 'SIGSTOP');
  const results = await Promise.all([instance.run('ls'), instance.run('server', 'restart'), instance.run('new')]);
  process.kill(before.pid, 'SIGCONT');

  for (const result of results)
    expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining('unresponsive') });
  expect(await instance.status()).toEqual(before);
  expect(await countOf(instance, pane)).toBeGreaterThan(0);
});

test('a client that types to a suspended server goes offline, and comes back', async () => {
  const instance = createInstance();
  const pane = await instance.recorder();
  const client = await instance.client();
  const shown = showInXterm(client, pane);
  await client.api.panes.takeControl({ pane: pane.id });
  await expect.poll(shown.text).toBe('ready');
  const { pid } = await instance.status();
  process.kill(pid, 'SIGSTOP');
  shown.type('x');
  await expect
    .poll(() => client.getSnapshot().status)
    .toBe('offline')
    .finally(() => process.kill(pid, 'SIGCONT'));
  expect(shown.type('never')).toBe(false);
  await expect.poll(() => client.getSnapshot().status).toBe('online');
});

test('ten commands that race to start the server get one', async () => {
  const instance = createInstance();
  const panes = await Promise.all(Array.from({ length: 10 }, () => instance.json('new')));
  expect((await instance.json('ls')).map(({ id }) => id).sort()).toEqual(panes.map(({ id }) => id).sort());
  expect(new Set(panes.map(({ name }) => name)).size).toBe(10);
  expect(readFileSync(join(instance.state, 'server.log'), 'utf8').match(/ started: /g)).toHaveLength(1);
});

test('restart moves to a newly installed version, and falls back from one that cannot start', async () => {
  const { instance, edit, setVersion } = installedCopy();
  const pane = await instance.script(COUNTER);
  setVersion('2.0.0');
  await instance.kill();
  expect((await instance.run('server', 'status')).stderr).toContain('Version 2.0.0 is installed');
  expect(await instance.json('server', 'restart')).toMatchObject({ version: '2.0.0', problems: [] });

  instance.expectsErrors = true;
  setVersion('3.0.0');
  edit('dist/server/main.js', () => "throw new Error('a bad release');");
  const failed = await instance.run('server', 'restart');
  expect(failed).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/3\.0\.0.* failed to start \(Error: a bad release/),
  });
  expect(await instance.status()).toMatchObject({ version: '2.0.0' });
  expect(await instance.pane(pane)).toMatchObject({ pid: pane.pid, exitCode: null });
  await instance.waitForText(pane, `${(await countOf(instance, pane)) + 1}`);
});

test('a screen outlives a change of terminal engine', async () => {
  const { instance, edit } = installedCopy();
  const pane = await instance.script(
    "seq 200; printf '\\033[?1049h\\033[Hfull screen'; read line; printf '\\033[?1049l'; cat",
  );
  const client = await instance.client();
  showInXterm(client, pane, { size: { cols: 90, rows: 20 } });
  await expect.poll(async () => (await instance.pane(pane)).cols).toBe(90);
  await instance.waitForText(pane, 'full screen');
  const before = await instance.read(pane, '--history');

  // An empty custom section makes it another binary, with another stamp.
  const wasm = join(instance.cli[1], '..', 'server', 'engine.wasm');
  writeFileSync(wasm, Buffer.concat([readFileSync(wasm), Buffer.from([0, 2, 1, 0x78])]));
  edit('dist/server/main.js', (code) => `${code}\n`);
  await instance.ok('server', 'restart');
  expect(await instance.read(pane, '--history')).toBe(before);
  await instance.ok('keys', pane.id, 'Enter');
  await expect.poll(() => instance.read(pane)).toMatch(/199\n200\n$/);
});

test('a server that cannot start at all costs no pane, and the error is shown', async () => {
  const instance = createInstance();
  instance.expectsErrors = true;
  const pane = await instance.script(COUNTER);
  const { pid, build } = await instance.status();
  const main = join(instance.state, 'builds', build, 'main.js');
  const code = readFileSync(main, 'utf8');
  // Other instances share the file, by a hard link.
  rmSync(main);
  writeFileSync(main, 'throw new Error("damaged files");');
  process.kill(pid, 'SIGKILL');
  const refused = await instance.run('ls');
  writeFileSync(main, code);

  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('damaged files') });
  expect(await instance.pane(pane)).toMatchObject({ pid: pane.pid, exitCode: null });
  expect(await countOf(instance, pane)).toBeGreaterThan(1);
});

test('a broken config is shown, and the last good one stays in force through a kill', async () => {
  const instance = createInstance({ config: 'shell = "/bin/bash"\n' });
  const pane = await instance.script(COUNTER);
  writeFileSync(join(instance.data, 'config.toml'), 'shell = "/bin/bash"\n\n[web]\nprot = 80\n');
  await instance.kill();

  expect((await instance.run('ls')).stderr).toMatch(/config\.toml:4: unknown key "web\.prot"\. Did you mean "port"\?/);
  expect((await instance.run('server', 'restart')).code).toBe(1);
  expect((await instance.json('new')).command[0]).toBe('/bin/bash');
  expect(await instance.pane(pane)).toMatchObject({ pid: pane.pid, exitCode: null });
  writeFileSync(join(instance.data, 'config.toml'), '');
  expect((await instance.run('ls')).stderr).toBe('');
});

test('after programs, keeper and server all die, the next start lists every pane with its output', async () => {
  const instance = createInstance();
  const panes = [await instance.script('echo first; cat'), await instance.script('echo second; cat')];
  await instance.waitForText(panes[0], 'first');
  await instance.waitForText(panes[1], 'second');
  const { pid, keeperPid } = await instance.status();
  process.kill(panes[0].pid, 'SIGTERM');
  await instance.ok('wait', panes[0].id, '--exit');
  process.kill(pid, 'SIGSTOP');
  // Until it has stopped, it could still see a program die, and store how.
  await expect.poll(() => readFileSync(`/proc/${pid}/status`, 'utf8')).toMatch(/^State:\tT/m);
  for (const child of processes.all().filter(({ parent }) => parent === pid)) process.kill(child.pid, 'SIGKILL');
  process.kill(pid, 'SIGKILL');
  await expect.poll(() => isAlive(pid) || isAlive(keeperPid)).toBe(false);

  expect(await instance.json('ls')).toMatchObject([
    { id: panes[0].id, exitCode: 143 },
    { id: panes[1].id, exitCode: -1 },
  ]);
  expect(await instance.read(panes[1])).toBe('second\n');
});

test('a quiet pane is parked, and wakes with its screen and its half-received sequence', async () => {
  const instance = createInstance({ env: { PADDOCK_TEST_HURRY: 'quiet:5' } });
  const pane = await instance.script(
    "stty -echo; seq 300000; printf '\\033]7501;state=wor'; read line; printf 'king\\007end'; cat",
  );
  const header = () => readFileSync(join(instance.state, 'panes', pane.id, 'screen'), 'latin1').slice(0, 256);
  await expect.poll(() => JSON.parse(header()).textBytes, { timeout: 40_000 }).toBeGreaterThan(0);
  await sleep(100);

  await instance.ok('keys', pane.id, 'Enter');
  await instance.ok('wait', pane.id, '--state', 'working', '--timeout', '20');
  const lines = (await instance.read(pane, '--history')).trimEnd().split('\n');
  expect(lines.length).toBeGreaterThan(10_000);
  expect(lines.slice(-2)).toEqual(['300000', 'end']);
  await instance.ok('stop', pane.id, '--yes');
  expect(readdirSync(join(instance.state, 'panes'))).toEqual([]);
});
