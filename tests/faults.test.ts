import {
  closeSync,
  existsSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import { createInstance, isAlive } from './rig/instance.ts';
import { testUnless } from './rig/programs.ts';
import { startStandIn } from './rig/stand-in.ts';

function scribble(file, position, length) {
  const fd = openSync(file, 'r+');
  writeSync(fd, Buffer.alloc(length, 'damage'), 0, length, position);
  closeSync(fd);
}

/** Does `harm` to the files of a server that has saved everything and gone, before the keeper starts the next. */
async function whileDown(instance, harm) {
  const { pid, keeperPid } = await instance.status();
  process.kill(keeperPid, 'SIGSTOP');
  process.kill(pid, 'SIGTERM');
  await expect.poll(() => isAlive(pid)).toBe(false);
  harm();
  process.kill(keeperPid, 'SIGCONT');
}

async function expectToWork(instance, pane) {
  const word = `word${Math.random()}`;
  await instance.ok('send', pane.id, word, '--enter');
  await instance.waitForText(pane, `${word}\n${word}`);
  expect(await instance.pane(pane)).toMatchObject({ pid: pane.pid, exitCode: null });
}

const warnings = async (instance) => (await instance.run('ls')).stderr;

test('a damaged snapshot, screen file or landing is named, and costs no pane', async () => {
  const instance = createInstance();
  const panes = [];
  for (const name of ['snapshot', 'header', 'landing'])
    panes.push(await instance.script('seq 300; exec cat', '--name', name));
  for (const pane of panes) await instance.waitForText(pane, '300');
  // A resize is what makes a snapshot.
  const client = await instance.client();
  for (const { id } of panes) {
    client.openView(id, { role: 'desktop', size: { cols: 90, rows: 20 } }, { output() {}, event() {} });
    await expect.poll(() => client.getSnapshot().state.panes[id].cols).toBe(90);
  }
  client.close();
  const fileOf = (index, name) => join(instance.state, 'panes', panes[index].id, name);
  const harms = [
    () => scribble(fileOf(0, 'screen'), 300, 200),
    () => scribble(fileOf(1, 'screen'), 0, 100),
    () => scribble(fileOf(2, 'landing'), 0, 4000),
  ];
  for (const [index, pane] of panes.entries()) {
    await whileDown(instance, harms[index]);
    await expectToWork(instance, pane);
    expect(await warnings(instance)).toContain(`The saved output of ${pane.name} was damaged`);
  }
  // The text beside the snapshot, and the snapshot beside the landing, had it all.
  for (const index of [0, 2]) expect(await instance.read(panes[index], '--history')).toMatch(/^1\n2\n.*\n300\n/s);
});

test('a damaged database is set aside, what can be read of it is kept, and every pane lives', async () => {
  const instance = createInstance();
  const pane = await instance.script('echo before; exec cat', '--name', 'ada');
  const database = join(instance.state, 'paddock.db');
  // The log would cover the damage, so it is folded into the file first.
  const settle = () => {
    // The threads of a server that has just ended may still hold its lock.
    const connection = new DatabaseSync(database, { timeout: 20_000 });
    connection.exec('PRAGMA journal_mode = DELETE');
    connection.close();
  };
  await whileDown(instance, () => [settle(), scribble(database, statSync(database).size - 4096, 4096)]);
  expect(await warnings(instance)).toContain('The database was damaged');
  expect((await instance.pane(pane)).name).toBe('ada');
  await whileDown(instance, () => [settle(), writeFileSync(database, 'not a database at all, '.repeat(500))]);
  await expectToWork(instance, pane);
  expect(await instance.read(pane)).toContain('before');
  expect(readdirSync(instance.state).filter((name) => /damaged-\d+$/.test(name))).toHaveLength(2);
});

test('a deleted state folder is made again, and a deleted workspace is named, with every pane running', async () => {
  const instance = createInstance();
  const pane = await instance.script('echo before; exec cat', '--name', 'ada');
  await instance.waitForText(pane, 'before');
  const { pid } = await instance.status();
  rmSync(instance.state, { recursive: true });
  await expect.poll(() => isAlive(pid)).toBe(false);
  expect(await warnings(instance)).toContain('was deleted, and has been made again');
  await instance.kill();
  await expectToWork(instance, pane);
  expect([(await instance.pane(pane)).name, await instance.read(pane)]).toEqual([
    'ada',
    expect.stringContaining('before'),
  ]);

  const elsewhere = await instance.script('exec cat', '--cwd', instance.home);
  rmSync(instance.home, { recursive: true });
  await instance.kill();
  await expectToWork(instance, elsewhere);
  const refusal = async (cwd) => (await instance.run('new', '--cwd', cwd)).stderr;
  expect(await refusal(instance.home)).toContain(`The directory ${instance.home} does not exist`);
  expect(await refusal(join(instance.home, 'shop'))).toContain('The directory ~/shop does not exist');
});

const FAKETIME = ['x86_64', 'aarch64']
  .map((cpu) => `/usr/lib/${cpu}-linux-gnu/faketime/libfaketimeMT.so.1`)
  .find(existsSync);

testUnless(FAKETIME ? [] : ['libfaketime'])(
  'a clock that jumps is named, and holds up no state and no prompt',
  async () => {
    const instance = createInstance();
    const clock = join(instance.root, 'clock');
    writeFileSync(clock, '+0');
    const faked = {
      LD_PRELOAD: FAKETIME,
      FAKETIME_TIMESTAMP_FILE: clock,
      FAKETIME_NO_CACHE: '1',
      DONT_FAKE_MONOTONIC: '1',
      NO_FAKE_STAT: '1',
    };
    await instance.ok('ls', { env: faked });
    const agent = await startStandIn(instance);
    for (const [offset, said] of [
      ['+3d', 'forward by'],
      ['-2h', 'back by 3d'],
    ]) {
      await agent.report('idle');
      writeFileSync(clock, offset);
      expect(await warnings(instance)).toContain(`clock was set ${said}`);
      const prompted = instance.ok('prompt', agent.id, `after ${offset}`);
      await expect.poll(agent.heard).toContain(`after ${offset}`);
      await agent.report('working');
      await prompted;
      await agent.report('done');
    }
    expect(readFileSync(`/proc/${(await instance.status()).pid}/maps`, 'utf8')).toContain('faketime');
  },
);
