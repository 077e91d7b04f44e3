import { expect } from 'vitest';
import { agentTest } from '../rig/agents/index.ts';
import { historyScenario } from './history.ts';
import { agentScenarios, startAgent } from './scenarios.ts';

agentScenarios('codex', {
  ...{ interrupt: ['Escape'], exit: '/exit', clear: '/clear', denied: { state: 'idle', reason: 'interrupted' } },
  facts: { model: expect.any(String), contextUsed: expect.any(Number), contextWindow: expect.any(Number) },
});

historyScenario('codex');

agentTest('codex')('codex: once someone has typed into a request, it is left to them', async () => {
  const agent = await startAgent('codex');
  await agent.turn('@@run touch made');
  const request = await agent.request('allow');
  await agent.instance.ok('keys', agent.pane.id, 'Down');
  expect(await agent.instance.run('answer', request.id, 'allow')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('someone has typed'),
  });
  expect(agent.inbox()).toMatchObject([{ id: request.id, answers: [] }]);
  expect(agent.made('made')).toBe(false);
  expect((await agent.instance.json('models', 'codex')).length).toBeGreaterThan(1);
});
