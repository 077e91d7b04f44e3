// Conversations whose checkout is gone, and those that no hook tells of.

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { agentTest } from '../rig/agents/index.ts';
import { git, initRepository } from '../rig/git.ts';
import { conversationsOf, totalOf } from './history.ts';
import { createAgentInstance, startAgent } from './scenarios.ts';

/** One turn in a linked worktree, which is then removed. */
async function inRemovedWorktree(id) {
  const { instance } = await createAgentInstance();
  const helpers = conversationsOf(instance);
  // Inside the project, so that it is trusted.
  const worktree = join(instance.project, 'topic');
  initRepository(instance.project);
  git(instance.project, 'worktree', 'add', '-q', worktree);
  const { conversation, id: pane } = await helpers.say(
    await instance.json('new', '--agent', id, '--cwd', worktree),
    'first',
  );
  await instance.ok('stop', pane, '--yes');
  git(instance.project, 'worktree', 'remove', '--force', worktree);
  return { instance, worktree, conversation, ...helpers };
}

for (const id of ['claude', 'codex']) {
  agentTest(id)(`${id}: once its worktree is gone, a conversation goes on in the main checkout`, async () => {
    const { instance, conversation, say, prompts } = await inRemovedWorktree(id);
    const { stdout, stderr } = await instance.run('resume', conversation, '--json');
    expect(stderr).toContain(`goes on in ${instance.project}`);
    expect(await say(JSON.parse(stdout), 'again')).toMatchObject({ conversation, cwd: instance.project });
    await expect.poll(() => prompts(conversation)).toEqual(['first', 'again']);
    expect(await instance.json('history')).toHaveLength(1);
  });

  agentTest(id)(`${id}: typed into a shell, its conversation is known, also after /clear`, async () => {
    const { instance, pane, prompt, becomes } = await startAgent(id, { shell: true });
    const { say, tokens } = conversationsOf(instance);
    const { conversation } = await say(pane, 'first');
    await prompt('/clear');
    await becomes({ state: expect.stringMatching(/idle|done/), reason: null, draft: false });
    await say(pane, 'afresh');
    await expect
      .poll(() => instance.json('history'))
      .toMatchObject([{ pane: pane.id }, { id: conversation, pane: null }]);
    if (id !== 'claude') return;

    // It logs its cost at /clear and at exit, and starts from nothing in between.
    await prompt('/exit');
    await becomes({ agent: null });
    const { lastCost } = JSON.parse(readFileSync(join(instance.home, '.claude.json'), 'utf8')).projects[
      instance.project
    ];
    expect(totalOf(await tokens(), 'costUsd')).toBeCloseTo(2 * lastCost, 6);
  });
}

agentTest('gemini')(
  'gemini: a removed worktree is offered again, and /clear is followed with no integration',
  async () => {
    const { instance, worktree, conversation, say, prompts } = await inRemovedWorktree('gemini');
    expect(await instance.run('resume', conversation)).toMatchObject({ stderr: expect.stringContaining('--yes') });
    expect(existsSync(worktree)).toBe(false);
    const pane = await instance.json('resume', conversation, '--yes');
    expect(await say(pane, 'again')).toMatchObject({ conversation, cwd: worktree });
    expect(git(worktree, 'branch', '--show-current')).toBe('topic\n');

    await instance.run('prompt', pane.id, '/clear');
    const cleared = await say(pane, 'afresh');
    expect(cleared.message).toBe('Mock reply: afresh');
    expect([await prompts(conversation), await prompts(cleared.conversation)]).toEqual([
      ['first', 'again'],
      ['afresh'],
    ]);
  },
);
