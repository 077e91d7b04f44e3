import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createInstance, isAlive } from '../rig/instance.ts';
import { createGroup } from './rig.ts';

const START = ['group', 'start-worker'];
const SLEEP = ['--', 'sleep', '600'];

test('a start beyond a grant is refused with the reason, and the grants stay as they were at first', async () => {
  const instance = await createGroup('workers = 2\nmemory_mb = 1000\nmember_memory_mb = 400\nagents = ["Codex"]');
  writeFileSync(join(instance.project, 'paddock.toml'), '');
  expect(await instance.refused(...START, '--agent', 'claude')).toContain('allows only codex, and not claude');
  const racing = await Promise.all([1, 2, 3].map(() => instance.run(...START, ...SLEEP)));
  expect(racing.map(({ code }) => code).sort()).toEqual([0, 1, 1]);
  expect(racing.find(({ code }) => code).stderr).toContain(
    "reserve 400 MB of memory, and 200 MB of the group's 1000 MB are free",
  );
  const small = await instance.worker('sleep 600', '--memory-mb', '100');
  await instance.kill();
  expect(await instance.refused(...START, '--memory-mb', '50', ...SLEEP)).toContain(
    'allows 2 active workers, and it has 2',
  );
  const { reservedMb, members } = await instance.json('group', 'inspect');
  expect([reservedMb, ...members.map((member) => member.reservedMb)]).toEqual([900, 400, 400, 100]);
  await instance.ok('stop', small.id, '--yes');
  await instance.worker('sleep 600', '--memory-mb', '200');
});

test('no worker starts without a live main, or through the id of a group that has been replaced', async () => {
  const instance = await createGroup();
  const worker = await instance.worker('sleep 600', '--group', instance.group.id);
  await instance.ok('stop', 'boss', '--yes');
  expect(await instance.refused(...START, ...SLEEP)).toContain('no live main agent');
  const next = await instance.json('group', 'start', ...SLEEP);
  expect(next.workers).toEqual([worker.id]);
  expect(await instance.refused(...START, '--group', instance.group.id, ...SLEEP)).toContain('has been replaced');
  expect(await instance.refused('group', 'stop', instance.group.id, '--yes')).toContain('has been replaced');
  await instance.ok('group', 'stop', '--yes');
  expect([isAlive(worker.pid), await instance.json('ls'), await instance.json('group', 'ls')]).toEqual([false, [], []]);
});

test('a paused group stands still, takes no input and no worker, and goes on after a server crash', async () => {
  const instance = await createGroup();
  const file = join(instance.project, 'ticks');
  const shell = await instance.json(...START);
  await instance.ok('send', shell.id, "sh -c 'echo be''gun; while :; do echo >> ticks; sleep 0.02; done'", '--enter');
  await instance.waitForText(shell, 'begun');
  const ticks = () => readFileSync(file).length;
  await instance.ok('group', 'pause');
  const before = ticks();
  expect(await instance.refused(...START, ...SLEEP)).toContain('The group is paused');
  expect(await instance.refused('send', shell.id, 'x')).toContain('is paused');
  await instance.kill();
  expect([(await instance.pane(shell)).paused, ticks()]).toEqual([true, before]);
  await instance.ok('group', 'resume');
  await expect.poll(ticks).toBeGreaterThan(before + 3);
  expect(await instance.read(shell)).not.toContain('Stopped');
  expect((await instance.json('top')).find(({ id }) => id === shell.id).load).toMatchObject({
    memoryBytes: expect.toSatisfy((bytes) => bytes > 2 ** 20),
    processes: expect.toSatisfy((count) => count >= 3),
  });
});

test('paddock.toml widens no grant until it is trusted', async () => {
  const instance = await createGroup('workers = 40\npids = 100');
  expect(instance.group).toMatchObject({ grants: { workers: 12, pids: 100 }, withheld: ['workers'] });
  await instance.ok('trust', '--yes');
  await instance.ok('group', 'stop', '--yes');
  expect(await instance.json('group', 'start', ...SLEEP)).toMatchObject({ grants: { workers: 40 }, withheld: [] });
});

test('an invalid budget is an error, and starts nothing', async () => {
  const instance = createInstance();
  for (const [grants, cause] of [
    ['memory_mb = 0', 'paddock.toml:2: group.memory_mb'],
    ['memory_mb = 100\nmember_memory_mb = 200', 'not even the main agent would fit'],
    ['agents = ["codx"]', 'Did you mean "codex"?'],
  ]) {
    writeFileSync(join(instance.project, 'paddock.toml'), `[group]\n${grants}\n`);
    expect(await instance.run('group', 'start', ...SLEEP)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(cause),
    });
  }
  expect(await instance.json('ls')).toEqual([]);
});

test("what a member's agent starts by the CLI counts against the grants, and it cannot lift them", async () => {
  const agent = `printf '\\033]7501;state=working:app=script\\007'; read -r _
    paddock new -- sleep 600; paddock new -- sleep 600; paddock group pause; paddock trust --yes; echo over; sleep 600`;
  const instance = await createGroup('workers = 1\npids = 99999', { main: ['sh', '-c', agent] });
  await instance.ok('wait', 'boss', '--state', 'working');
  await instance.ok('keys', 'boss', 'Enter');
  await instance.waitForText({ id: 'boss' }, 'over');
  expect(await instance.read({ id: 'boss' })).toMatch(/allows 1 active worker.*may not pause.*may not grant trust/s);
  expect((await instance.json('group', 'inspect')).workers).toHaveLength(1);
});

test('short of memory, the server parks a hidden pane early, and its history is whole', async () => {
  const instance = createInstance({ config: 'low_memory_mb = 1000000000' });
  const pane = await instance.script('seq 5000; sleep 600');
  await instance.waitForText(pane, '5000');
  const { pid } = await instance.status();
  // An engine reserves gigabytes of address space, which go when it does.
  const reserved = () => Number(/VmSize:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]);
  const awake = reserved();
  // Noise every few seconds would keep it from ever being parked otherwise.
  const noise = setInterval(() => writeFileSync(`/proc/${pane.pid}/fd/1`, '\x1b[0m'), 8000);
  await expect
    .poll(reserved)
    .toBeLessThan(awake - 2 ** 21)
    .finally(() => clearInterval(noise));
  expect((await instance.read(pane, '--history')).trim().split('\n')).toEqual(
    Array.from({ length: 5000 }, (_, n) => `${n + 1}`),
  );
});
