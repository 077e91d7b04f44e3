import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { agentTest } from '../rig/agents/index.ts';
import { initRepository } from '../rig/git.ts';
import { historyScenario } from './history.ts';
import { agentScenarios, startAgent } from './scenarios.ts';

const test = agentTest('gemini');
const integrate = (instance) => instance.ok('integrate', 'gemini', '--yes');

agentScenarios('gemini', {
  interrupt: ['Escape'],
  exit: '/quit',
  clear: null,
  denied: { state: 'idle', reason: 'interrupted' },
  facts: { model: 'gemini-2.5-pro', contextUsed: 1200 },
  without: ['quota'],
  waitsForSubagent: true,
  model: 'gemini-2.5-pro',
});

historyScenario('gemini');

test('gemini: its dialog about a quota needs the user, and stopping there is a failure', async () => {
  const agent = await startAgent('gemini');
  await agent.prompt('@@quota');
  await agent.instance.waitForText(agent.pane, 'Keep trying');
  await agent.becomes({ state: 'blocked' });
  await expect
    .poll(agent.inbox)
    .toMatchObject([{ kind: 'question', text: expect.stringContaining('quota'), answers: [] }]);
  await agent.instance.ok('keys', agent.pane.id, '2');
  await agent.becomes({ state: 'failed', reason: 'quota' });
  expect(agent.states).not.toContain('done');
});

test('gemini: its trust dialog blocks, and the first prompt goes once the folder is trusted', async () => {
  const agent = await startAgent('gemini', {
    options: ['--worktree', 'topic', '--prompt', 'hello'],
    prepare: async ({ project }) => initRepository(project),
    ready: 'blocked',
  });
  const { instance, model, pane } = agent;
  await expect.poll(agent.inbox).toMatchObject([{ text: expect.stringMatching(/^Do you trust/), answers: [] }]);
  expect(await agent.prompt('another')).toMatchObject({ code: 1, stderr: expect.stringContaining('blocked') });
  await instance.ok('keys', pane.id, 'Enter');
  await agent.becomes({ state: 'done', message: 'Mock reply: hello' });
  expect(model.prompts).toEqual(['hello']);
});

test('gemini: the integration follows it in a shell and through /clear, and can be undone', async () => {
  let settings: string;
  const path = ({ home }, ...names) => join(home, '.gemini', ...names);
  const agent = await startAgent('gemini', {
    shell: true,
    async prepare(instance) {
      settings = readFileSync(path(instance, 'settings.json'), 'utf8');
      await integrate(instance);
    },
  });
  const { instance } = agent;
  await agent.becomes({ conversation: expect.any(String) });
  expect(await agent.turn('hello')).toMatchObject({ state: 'done', message: 'Mock reply: hello' });
  const { conversation } = agent.now();
  await agent.prompt('/clear');
  await agent.becomes({ state: 'idle', conversation: expect.not.stringContaining(conversation) });
  expect(await agent.turn('afresh')).toMatchObject({ state: 'done', message: 'Mock reply: afresh' });

  expect(existsSync(path(instance, 'extensions', 'paddock'))).toBe(true);
  await instance.ok('integrate', 'gemini', '--undo', '--yes');
  expect(existsSync(path(instance, 'extensions', 'paddock'))).toBe(false);
  expect(readFileSync(path(instance, 'settings.json'), 'utf8')).toBe(settings);
});

test("gemini: a subagent's request blocks, and is left to the pane", async () => {
  const agent = await startAgent('gemini');
  expect(await agent.turn('@@subagent-runs touch made')).toMatchObject({ state: 'blocked' });
  await expect
    .poll(agent.inbox)
    .toMatchObject([{ text: expect.stringMatching(/touch made.*Allow once/s), answers: [] }]);
});
