import { expect } from 'vitest';
import { descendants, signal } from '../../src/platform/processes.ts';
import { isAlive } from './instance.ts';

/** Ends every process of an instance. In a `shutdown` programs end first, and the server sees them go. */
export async function reboot(instance, how = 'power cut') {
  const { pid, keeperPid } = await instance.status();
  const panes = (await instance.panes()).filter(({ exitCode, asleep }) => exitCode === null && !asleep);
  const programs = () => panes.flatMap((pane) => descendants(pane.pid).map((child) => child.pid));
  const victims = [...programs(), ...panes.map((pane) => pane.pid)];
  if (how === 'shutdown') {
    for (const program of programs()) signal(program, 'SIGTERM');
    await expect
      .poll(async () => (await instance.panes()).every(({ agent, asleep }) => asleep || agent === null))
      .toBe(true);
    for (const program of [...programs(), ...victims]) signal(program, 'SIGKILL');
    await expect
      .poll(async () => (await instance.panes()).every(({ exitCode, asleep }) => asleep || exitCode !== null))
      .toBe(true);
  }
  // Each pane that ends makes the server start another keeper, which would start another server.
  signal(pid, 'SIGSTOP');
  const all = [pid, keeperPid, ...descendants(pid).map((child) => child.pid), ...victims];
  for (const name of ['SIGSTOP', 'SIGKILL']) for (const victim of all) signal(victim, name);
  await expect.poll(() => all.some(isAlive)).toBe(false);
}
