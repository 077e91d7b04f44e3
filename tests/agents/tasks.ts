// Tasks that real CLIs work on, against the mock model.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { startAgentWorld } from '../rig/agents/index.ts';
import { TOKENS } from '../rig/agents/protocols/wire.ts';
import { git } from '../rig/git.ts';
import { createTaskInstance, startUpstreamProxy } from '../rig/tasks.ts';
import { conversationsOf, totalOf } from './history.ts';

/** No name server knows it, so only a CLI that uses the sandbox's proxy reaches it. */
export const PROVIDER = 'model.test';

export const RAN = 'the tool call is over';

export const commits = (name) => `@@run echo ${name} > ${name} && git add ${name} && git commit -qm ${name}`;

/** With `remote`, the model is at PROVIDER, behind the user's own proxy. */
export async function createAgentTasks(sandbox, { remote = false, ...options } = {}) {
  const instance = createTaskInstance(sandbox, options);
  const { env, model, close } = await startAgentWorld(instance, { origin: remote ? `http://${PROVIDER}` : '' });
  onTestFinished(close);
  const upstream = await startUpstreamProxy(new URL(model.url));
  Object.assign(instance.env, env, { PATH: `${instance.bin}:${env.PATH}` });
  if (remote) instance.env.HTTPS_PROXY = `http://${upstream.address}`;
  // After a restart, tasks get the login shell's environment.
  const exported = Object.entries(instance.env).map(([name, value]) => `export ${name}='${value}'\n`);
  writeFileSync(join(instance.home, '.profile'), exported.join(''));

  const client = await instance.client();
  const state = () => client.getSnapshot().state;
  const now = ({ id }) => state().tasks[id];

  /** Waits for what `read` gives to have those fields. A failure shows the task and its pane. */
  async function until(task, read, fields) {
    try {
      await expect.poll(read, { timeout: 45_000 }).toMatchObject(fields);
      return read();
    } catch (error) {
      const { status, error: why, pane } = await instance.now(task);
      const shown = await Promise.all(['explain', 'read'].map((command) => instance.run(command, `${pane}`)));
      error.message += `\n${status}: ${why}\n${shown.map(({ stdout }) => stdout.replace(/\n\s*\n/g, '\n')).join('\n')}`;
      throw error;
    }
  }
  const becomes = (task, fields) => until(task, () => now(task), fields);
  const requestOf = (task) =>
    Object.values(state().inbox).find((item) => item.pane === now(task).pane && item.answers?.length);

  return {
    instance,
    model,
    upstream,
    becomes,
    queue: (agent, prompt, ...flags) =>
      instance.json('task', 'new', 'A task', '--agent', agent, '--prompt', prompt, ...flags),
    inReview: (task, message, more = {}) =>
      becomes(task, { status: 'review', message: `Mock reply: ${message}`, ...more }),
    /** The task's open request, once it shows that text. */
    request: (task, text) => until(task, () => requestOf(task), { text: expect.stringContaining(text) }),
    skipApprovals: () => client.api.settings.set({ key: ['tasks', 'approvals'], value: false }),
    /** All that the model was sent with the latest prompt. */
    context: () => JSON.stringify(model.requests.findLast(({ kind }) => kind === 'prompt').body),
  };
}

/** From the queue to the merge, in one conversation. */
export async function wholeTask(agent, world, { answers = expect.arrayContaining(['allow']) } = {}) {
  const { instance, model, queue, request, becomes, inReview, skipApprovals, context } = world;
  const task = await queue(agent, commits('one'));
  const asked = await request(task, 'git commit');
  await becomes(task, { status: 'running', commits: 0 });
  await expect.poll(async () => (await request(task, 'git commit')).answers).toEqual(answers);
  await instance.ok('answer', asked.id, 'allow');
  const { pane } = await inReview(task, RAN, { commits: 1, uncommitted: null });
  expect(git(instance.project, 'log', '-1', '--format=%s %ae', task.branch)).toBe('one test@example.com\n');

  await instance.ok('prompt', pane, '@@hold');
  await expect.poll(() => model.held).toBe(1);
  await becomes(task, { status: 'running' });
  await instance.kill();
  model.release();
  await becomes(task, { status: 'review', message: expect.stringContaining('released'), pane });
  expect(model.prompts.filter((prompt) => prompt.includes('@@hold'))).toHaveLength(1);

  const { tokens } = conversationsOf(instance);
  const replies = model.requests.filter(({ kind }) => kind !== 'side').length;
  await expect.poll(async () => totalOf(await tokens(), 'output')).toBe(replies * TOKENS.output);
  expect(new Set((await tokens()).map(({ workspace }) => workspace))).toEqual(new Set([instance.project]));
  // A dollar for each reply. A CLI's default model may be newer than the price list.
  const price = `[prices."${(await tokens())[0].model}"]\ninput = 0\noutput = ${1e6 / TOKENS.output}\n`;
  writeFileSync(join(instance.data, 'config.toml'), `\n${price}`, { flag: 'a' });

  await skipApprovals();
  await instance.ok('task', 'reply', task.id, commits('two'));
  const again = await inReview(task, RAN, { commits: 2 });
  expect(context()).toContain('commit -qm one');

  await instance.ok('prompt', again.pane, '@@hold');
  await expect.poll(() => model.held).toBe(1);
  const shell = await instance.json('task', 'open', task.id, '--take-over');
  await expect.poll(() => model.held).toBe(0);
  await instance.ask(shell, 'git commit -q --allow-empty -m "By hand"');
  await instance.ok('task', 'close', task.id);
  await inReview(task, 'I took over for a while.', { commits: 3 });
  expect(context()).toMatch(/commit -qm one.*commit -qm two.*- \w+ By hand/);
  expect(await instance.json('history')).toMatchObject([{ agent, worktree: { branch: task.branch } }]);

  await instance.ok('task', 'merge', task.id);
  await becomes(task, { status: 'done', pane: null });
  expect(git(instance.project, 'log', '--no-merges', '-3', '--format=%s')).toBe('By hand\ntwo\none\n');

  const used = totalOf(await tokens(), 'output');
  await becomes(task, { estimatedCostUsd: expect.closeTo(used / TOKENS.output) });
  await instance.ok('task', 'rm', task.id, '--yes');
  await instance.ok('trash', 'empty', '--yes');
  expect([await instance.json('history'), totalOf(await tokens(), 'output')]).toMatchObject([
    [{ agent, worktree: { branch: task.branch, removed: true } }],
    used,
  ]);
}
