import { expect, test } from 'vitest';
import { processes } from '../../src/platform/processes.ts';
import { commit, createRepository } from '../rig/git.ts';
import { isAlive } from '../rig/instance.ts';

test('the process that starts gits can die at any moment, and ends with its server', async () => {
  const instance = createRepository({ a: '' });
  commit(await instance.isolate('topic'), { b: '' });
  const { api } = await instance.client();
  const { pid: server } = await instance.status();
  const helper = () => processes.all().find(({ parent, name }) => parent === server && name === 'paddock-git')?.pid;
  const ahead = async () =>
    (await api.checkouts.list({ checkout: instance.project })).checkouts.map(({ ahead, error }) => error ?? ahead);
  const runningHelper = async () => {
    await expect.poll(() => ahead().then(helper)).toBeDefined();
    return helper();
  };

  const first = await runningHelper();
  await ahead();
  process.kill(first, 'SIGSTOP');
  const asking = ahead();
  await api.server.status({});
  process.kill(first, 'SIGKILL');
  expect(await asking).toEqual([0, 1]);

  const second = await runningHelper();
  await instance.kill();
  await expect.poll(() => isAlive(second)).toBe(false);
});
