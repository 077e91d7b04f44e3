import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { agentTest } from '../rig/agents/index.ts';
import { initRepository } from '../rig/git.ts';
import { conversationsOf, historyScenario } from './history.ts';
import { agentScenarios, startAgent } from './scenarios.ts';

agentScenarios('codex', {
  waitsForSubagent: true,
  interrupt: ['Escape'],
  exit: '/exit',
  clear: '/clear',
  denied: { state: 'idle', reason: 'interrupted' },
  facts: { model: expect.any(String), contextUsed: expect.any(Number), contextWindow: expect.any(Number) },
});

historyScenario('codex');

agentTest('codex')('codex: a conversation that is rewound stays one', async () => {
  const agent = await startAgent('codex');
  const { instance, pane } = agent;
  const { prompts } = conversationsOf(instance);
  await agent.turn('kept');
  const { conversation } = await agent.turn('abandoned');
  const press = async (key, shown) => {
    await instance.ok('keys', pane.id, key);
    await expect.poll(() => instance.read(pane)).toMatch(shown);
  };
  await press('Escape', /esc again/i);
  await press('Escape', /↵ rewind/);
  await instance.ok('keys', pane.id, 'Enter');
  await expect.poll(() => prompts(conversation)).toEqual(['kept']);
  expect(await instance.json('history')).toMatchObject([{ id: conversation, pane: pane.id }]);
  expect(await instance.json('history', '--search', 'abandoned')).toEqual([]);
});

agentTest('codex')(
  'codex: its dialogs have their text, a plan is answered, and a request that was typed into is not',
  async () => {
    const server = join(import.meta.dirname, '../rig/agents/form-server.mjs');
    const agent = await startAgent('codex', {
      options: ['--cwd', '../bin'],
      ready: 'blocked',
      async prepare({ home, bin }) {
        initRepository(bin);
        const forms = `[mcp_servers.forms]\ncommand = "${process.execPath}"\nargs = ["${server}"]`;
        const hook = '[[hooks.Stop]]\nhooks = [{ type = "command", command = "true" }]';
        appendFileSync(join(home, '.codex', 'config.toml'), `\n${forms}\n${hook}\n`);
      },
    });
    const { instance, model, pane } = agent;
    const shows = (text) =>
      expect.poll(agent.inbox).toMatchObject([{ text: expect.stringMatching(text), answers: [] }]);
    await shows(/Trust this folder\?.*1\. Trust and continue/s);
    await instance.ok('keys', pane.id, 'Enter');
    await shows(/Hooks need review.*3\. Continue without trusting/s);
    await instance.ok('keys', pane.id, 'Escape');
    await agent.becomes({ state: 'idle' });

    const deploy = { name: 'exec', input: 'text(await tools.mcp__forms__deploy({}))' };
    model.script({ prompt: 'deploy it', title: 'A title', steps: [{ call: deploy }, { text: 'Over.' }] });
    await agent.turn('deploy it');
    await shows(/Which region should it go to\?.*north.*south/s);
    await instance.ok('keys', pane.id, 'Escape');
    await agent.becomes({ state: 'done' });

    const plan = '# Cart\n\n1. Remove the **cart**\n';
    model.script({
      prompt: 'the cart',
      title: 'A title',
      steps: [{ text: `<proposed_plan>\n${plan}</proposed_plan>` }],
    });
    expect(await agent.turn('/plan drop the cart')).toMatchObject({ state: 'blocked', message: plan });
    expect(await agent.prompt('No, never')).toMatchObject({ code: 1, stderr: expect.stringContaining('blocked') });
    await instance.ok('answer', (await agent.request('deny', plan)).id, 'keep-planning', '--reason', 'keep the cart');
    await instance.ok('answer', (await agent.request('allow', plan)).id, 'approve');
    await agent.becomes({ state: 'done', message: 'Mock reply: Implement the plan.' });
    expect(model.prompts.slice(1)).toEqual(['drop the cart', 'I denied that: keep the cart', 'Implement the plan.']);

    // Once someone has typed into a request, it is left to them.
    await agent.turn('@@run touch made');
    const request = await agent.request('allow');
    await agent.instance.ok('keys', agent.pane.id, 'Down');
    expect(await agent.instance.run('answer', request.id, 'allow')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('someone has typed'),
    });
    await expect.poll(agent.inbox).toMatchObject([{ id: request.id, answers: [] }]);
    expect(agent.made('../bin/made')).toBe(false);
    expect((await agent.instance.json('models', 'codex')).length).toBeGreaterThan(1);
  },
);
