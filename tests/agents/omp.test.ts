import { expect } from 'vitest';
import { agentTest } from '../rig/agents/index.ts';
import { historyScenario } from './history.ts';
import { agentScenarios, startAgent } from './scenarios.ts';

agentScenarios('omp', {
  interrupt: ['Escape'],
  exit: '/exit',
  clear: '/new',
  denied: { state: 'done' },
  resetTime: false,
  facts: { model: 'mock-model', contextUsed: expect.any(Number), contextWindow: 100_000 },
  model: 'mock/mock-model',
});

historyScenario('omp');

agentTest('omp')('omp: its set-up wizard needs the user, and a prompt waits until that is over', async () => {
  const agent = await startAgent('omp', {
    prepare: async ({ env }) => void delete env.OMP_SKIP_SETUP,
    ready: 'blocked',
  });
  await expect
    .poll(agent.inbox)
    .toMatchObject([{ kind: 'question', text: expect.stringContaining('set-up'), answers: [] }]);
  await agent.prompt('hello', '--queue');
  expect(agent.states).not.toContain('idle');
  await agent.instance.ok('keys', agent.pane.id, 'C-c');
  await agent.becomes({ state: 'done', message: 'Mock reply: hello', conversation: expect.any(String) });
});
