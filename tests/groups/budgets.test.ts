import { readFileSync } from 'node:fs';
import { describe, expect } from 'vitest';
import { cgroupTest, startUserManager, systemdTest } from '../rig/systemd.ts';
import { createGroup } from './rig.ts';

const GRANTS = 'memory_mb = 400\nmember_memory_mb = 64\npids = 40\ncpus = 0.25';
const hog = (megabytes) => `exec dd if=/dev/zero of=/dev/null bs=${megabytes}M count=1`;

async function expectBudgetsToBite(instance, by) {
  expect(instance.group.enforcement).toEqual({ by, memory: true, pids: true, cpu: true });
  const [over, under] = [await instance.worker(hog(120)), await instance.worker(hog(120), '--memory-mb', '200')];
  expect(await instance.exited(over)).toMatchObject({ exitCode: 137, killedForMemory: true });
  expect(await instance.read(over)).toContain('killed for memory. This pane may use 64 MB');
  expect(await instance.exited(under)).toMatchObject({ exitCode: 0, killedForMemory: false });
  const killed = await instance.worker('kill -9 $$');
  expect(await instance.exited(killed)).toMatchObject({ exitCode: 137, killedForMemory: false });

  // Each of these fits alone, so only the group's limit can stop the second.
  const forks = 'for n in $(seq 25); do sleep 600 & done; echo all forked; wait';
  await instance.waitForText(await instance.worker(forks), 'all forked');
  const second = await instance.worker(forks);
  await expect.poll(() => instance.read(second)).toMatch(/fork/);
  expect(await instance.read(second)).not.toContain('all forked');

  const { members } = await instance.json('group', 'inspect');
  expect(members.map(({ enforced }) => enforced)).not.toContain(false);
  expect(members.find(({ pane }) => pane.id === over.id).memoryKills).toBe(1);
  await instance.kill();
  const { pid, keeperPid } = await instance.status();
  const cgroupOf = (process) => readFileSync(`/proc/${process}/cgroup`, 'utf8');
  expect([pid, keeperPid, members[0].pane.pid].map((each) => cgroupOf(each).includes('paddock-group'))).toEqual([
    false,
    false,
    true,
  ]);
}

const budgetsCheck = async (instance) => (await instance.json('doctor')).find(({ name }) => name === 'budgets').detail;

describe('under a systemd user manager', () => {
  systemdTest('budgets bite, and the server is outside them', async () => {
    const instance = await createGroup(GRANTS, await startUserManager());
    expect(await budgetsCheck(instance)).toBe('enforced by systemd user scopes');
    await expectBudgetsToBite(instance, 'systemd');
  });

  systemdTest('without delegation they are shown as not enforced, and still admit by reservation', async () => {
    const instance = await createGroup(GRANTS, await startUserManager([]));
    expect(instance.group.enforcement).toEqual({ by: 'systemd', memory: false, pids: false, cpu: false });
    expect(await budgetsCheck(instance)).toMatch(/^not enforced/);
    expect(await instance.exited(await instance.worker(hog(120)))).toMatchObject({ exitCode: 0 });
    expect(await instance.ok('group', 'inspect')).toMatch(/Budget +not enforced.*64 MB, not enforced/s);
    expect(await instance.refused('group', 'start-worker', '--memory-mb', '400')).toContain('336 MB');
  });
});

cgroupTest('with cgroups that this user may make, budgets bite', async () => {
  await expectBudgetsToBite(await createGroup(GRANTS), 'cgroup');
});
