// Whole tasks, from the queue to the merge.

import { describe, expect, onTestFinished } from 'vitest';
import { claude } from '../rig/agents/clis/claude.ts';
import { agentTest } from '../rig/agents/index.ts';
import { entryOf } from '../rig/agents/installation.ts';
import { TOKENS } from '../rig/agents/protocols/wire.ts';
import { dockerNeeds, startDocker } from '../rig/docker.ts';
import { git } from '../rig/git.ts';
import { testUnless } from '../rig/programs.ts';
import { conversationsOf, totalOf } from './history.ts';
import { commits, createAgentTasks, RAN } from './tasks.ts';

async function wholeTask(agent, world) {
  const { instance, model, queue, request, becomes, inReview, skipApprovals, context } = world;
  const task = await queue(agent, commits('one'));
  const asked = await request(task, 'git commit');
  await becomes(task, { status: 'running', commits: 0 });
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
}

const WHOLE = 'a task asks, outlives the server, is sent back, is taken over and is merged, in one conversation';

for (const agent of ['claude', 'codex'])
  agentTest(agent)(
    `${agent}: ${WHOLE}`,
    async () => wholeTask(agent, await createAgentTasks('bwrap', { remote: true })),
    180_000,
  );

describe('in Docker', () =>
  (dockerNeeds.length > 0 ? testUnless(dockerNeeds) : agentTest('claude'))(
    WHOLE,
    async () => {
      const daemon = await startDocker();
      onTestFinished(() => daemon.stop());
      daemon.makeImage('paddock-sandbox', { '/bin/claude': entryOf(claude), '/bin/bash': '/bin/bash' });
      await wholeTask('claude', await createAgentTasks('docker', { env: daemon.env }));
    },
    180_000,
  ));
