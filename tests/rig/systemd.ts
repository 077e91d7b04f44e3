import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { NOBODY, OTHER_USER } from './other-user.ts';
import { testUnless } from './programs.ts';

const SCRIPT = join(import.meta.dirname, 'systemd.sh');

const CGROUPS = [
  ...(process.getuid() === 0 ? [] : ['root']),
  ...(existsSync('/sys/fs/cgroup/memory') ? [] : ['cgroup v1']),
];

export const cgroupTest = testUnless(CGROUPS);
export const systemdTest = testUnless([
  ...new Set([...CGROUPS, ...OTHER_USER]),
  ...(existsSync('/lib/systemd/systemd') ? [] : ['systemd']),
]);

/** Starts a user manager that has been handed these controllers. Gives the options of an instance that runs under it. */
export async function startUserManager(controllers = ['memory', 'pids', 'cpu', 'cpuacct']) {
  const who = [`paddock-test-${randomBytes(4).toString('hex')}`, `${NOBODY}`];
  const manager = spawn(SCRIPT, ['serve', ...who, ...controllers], { stdio: ['pipe', 'pipe', 'ignore'] });
  const ended = once(manager, 'exit');
  onTestFinished(async () => {
    manager.stdin.end();
    await ended;
  });
  const [pid] = await once(manager.stdout, 'data');
  return { uid: NOBODY, through: [SCRIPT, 'enter', ...who, `${pid}`.trim()] };
}
