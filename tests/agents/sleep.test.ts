import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { agentTest } from '../rig/agents/index.ts';
import { initRepository } from '../rig/git.ts';
import { isAlive } from '../rig/instance.ts';
import { startAgent } from './scenarios.ts';
import { createAgentTasks } from './tasks.ts';

const FLAGS = { claude: '--verbose', codex: '--no-alt-screen' };

for (const id of ['claude', 'codex'])
  agentTest(id)(`${id}: it sleeps, and keys wake it in its conversation, with its flags`, async () => {
    const agent = await startAgent(id, { options: ['--', FLAGS[id]] });
    const { instance, client, model, pane, now, inbox, becomes } = agent;
    const { conversation, facts } = await agent.turn('first');
    await expect.poll(inbox).toHaveLength(1);
    const items = inbox();

    expect(await instance.json('sleep', pane.name)).toMatchObject({ asleep: true, exitCode: null, state: 'done' });
    expect(isAlive(pane.pid)).toBe(false);
    await instance.kill();
    expect(await instance.pane(pane)).toMatchObject({ asleep: true, agent: id, state: 'done', conversation });
    expect((await instance.pane(pane)).facts.model).toBe(facts.model);
    expect(await instance.json('inbox')).toMatchObject([{ id: items[0].id }]);
    expect(await instance.read(pane)).toContain('Mock reply: first');
    expect(await instance.json('resume', conversation)).toMatchObject({ id: pane.id, asleep: true });

    await expect.poll(() => client.online).toBe(true);
    const view = client.openView(pane.id, { role: 'desktop', size: null }, { output: (_, done) => done(), event() {} });
    await client.api.panes.takeControl({ pane: pane.id });
    for (const key of 'sécond thx\x7fought\r') expect(view.write(Buffer.from(key))).toBe(true);
    await becomes({ asleep: false, state: 'done', message: 'Mock reply: sécond thought', conversation });
    expect(model.prompts).toEqual(['first', 'sécond thought']);
    expect(now().command).toContain(FLAGS[id]);
  });

agentTest('claude')("a review comment wakes an attended task's agent, which a job of its own kept awake", async () => {
  const { instance, pane, now, turn, becomes, model } = await startAgent('claude', {
    prepare: ({ project }) => initRepository(project),
    options: ['--worktree', 'topic', '--', '--allowedTools', 'Bash'],
  });
  await turn('@@run nohup sleep 100 >/dev/null 2>&1 & echo $! > job');
  expect((await instance.run('sleep', pane.id)).stderr).toContain('it has a job running (sleep)');
  const job = Number(readFileSync(join(pane.cwd, 'job'), 'utf8'));
  process.kill(job);
  await expect.poll(() => isAlive(job)).toBe(false);
  await instance.ok('sleep', pane.id);

  await instance.ok('review', 'comment', '-c', 'topic', 'job:1', 'Leave this file out');
  await instance.ok('review', 'send', '-c', 'topic');
  await expect.poll(() => model.prompts.slice(1)).toEqual([expect.stringContaining('Leave this file out')]);
  await becomes({ asleep: false, state: 'done' });
  expect(now().command).toContain('--allowedTools');
});

for (const [agent, sandbox] of [
  ['codex', 'bwrap'],
  ['claude', 'host'],
])
  agentTest(agent)(
    `${agent}, ${sandbox}: a queued task sleeps in review, and again after a turn that woke it`,
    async () => {
      const { instance, model, queue, inReview, context } = await createAgentTasks(sandbox);
      const task = await queue(agent, 'first');
      const { pane: id } = await inReview(task, 'first');
      const isAsleep = (asleep) => expect.poll(() => instance.pane({ id })).toMatchObject({ asleep, exitCode: null });
      await isAsleep(true);
      await expect.poll(() => existsSync(join(instance.state, 'boxes', id))).toBe(false);

      await instance.kill();
      expect(await instance.json('prompt', id, 'second', '--wait')).toMatchObject({ message: 'Mock reply: second' });
      await inReview(task, 'second', { pane: id });
      expect(context()).toContain('Mock reply: first');
      await instance.kill();
      await isAsleep(true);

      // Someone who only wakes it leaves its task as it was.
      const { statusSince } = await instance.now(task);
      await instance.ok('keys', id, 'q', 'z');
      await instance.waitForText({ id }, 'qz');
      expect(await instance.pane({ id })).toMatchObject({ asleep: false, draft: true });
      expect(await instance.now(task)).toMatchObject({ status: 'review', pane: id, statusSince });
      expect(model.prompts).toEqual([expect.stringContaining('first'), 'second']);
    },
  );
