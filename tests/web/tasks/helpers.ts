import { expect } from 'vitest';
import { browserNeeds } from '../../rig/browser.ts';
import { findProgram, testUnless } from '../../rig/programs.ts';
import { createTaskInstance } from '../../rig/tasks.ts';

export { openBoard } from '../review/helpers.ts';

export const test = testUnless([...browserNeeds, ...(findProgram('bwrap') ? [] : ['bwrap'])]);

export const COMMIT = (name) => `echo ${name} > ${name}; git add ${name}; git commit -qm ${name}`;

/** Its tasks are made and watched through one client, which is quicker than a CLI call for each. */
export async function startTasks(settings = 'network = "none"', prepare = (_paddock) => {}) {
  // No test may reach this machine's own container engine.
  const env = { DOCKER_HOST: 'unix:///nowhere/docker.sock' };
  const paddock = createTaskInstance('bwrap', { settings, env });
  prepare(paddock);
  const client = await paddock.client();
  const now = ({ id }) => client.getSnapshot().state.tasks[id];
  return {
    paddock,
    client,
    now,
    queue: (title, line, more = {}) =>
      client.api.tasks.create({ path: paddock.project, title, args: ['sh', '-c', line], env: paddock.env, ...more }),
    reaches: (task, status) => expect.poll(() => now(task)?.status).toBe(status),
  };
}

export const column = (page, name) => page.getByRole('list', { name, exact: true });
export const cardIn = (page, name, title) => column(page, name).locator('.task-open', { hasText: title });
export const summaryOn = (page) => page.getByRole('region', { name: 'Summary' });
export const sheetOn = (page) => page.locator('.sheet');
