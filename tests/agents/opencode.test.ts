import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { agentTest } from '../rig/agents/index.ts';
import { historyScenario } from './history.ts';
import { agentScenarios, startAgent } from './scenarios.ts';

agentScenarios('opencode', {
  interrupt: ['Escape', 'Escape'],
  exit: '/exit',
  clear: '/new',
  denied: { state: 'idle', reason: 'interrupted' },
  facts: { model: 'mock-model', contextUsed: 1240, contextWindow: 100_000, mode: 'build' },
  model: 'mock/mock-model',
  inShell: 'unknown',
  waitsForSubagent: true,
});

/** As on a busy machine, the screen moves to a fork well after that has been made. */
const SLOW_TO_FORK = `export default { id: 'slow', async tui({ client: { session } }) {
  const fork = session.fork.bind(session);
  session.fork = (...args) => fork(...args).then((made) => new Promise((resolve) => setTimeout(resolve, 2000, made)));
} }`;

historyScenario('opencode', {
  prepare({ home, env }) {
    writeFileSync(join(home, 'slow.js'), SLOW_TO_FORK);
    env.OPENCODE_TUI_CONFIG = join(home, 'slow.json');
    writeFileSync(env.OPENCODE_TUI_CONFIG, JSON.stringify({ plugin: ['./slow.js'] }));
  },
});

agentTest('opencode')(
  "opencode: the user's plugin still runs, and an answer does not depend on the cursor",
  async () => {
    const config = JSON.stringify({ plugin: ['./mine.js'] });
    const agent = await startAgent('opencode', {
      async prepare({ home, project, env }) {
        const mine = `import fs from 'node:fs'; export default { id: 'mine', tui: async () => fs.writeFileSync('${project}/loaded', '') }`;
        writeFileSync(join(home, 'mine.js'), mine);
        env.OPENCODE_TUI_CONFIG = join(home, 'mine.json');
        writeFileSync(env.OPENCODE_TUI_CONFIG, config);
      },
    });
    await agent.turn('@@run touch made');
    const request = await agent.request('allow', 'touch made');
    await agent.instance.ok('keys', agent.pane.id, 'Right', 'Right');
    await agent.instance.ok('answer', request.id, 'allow');
    await agent.becomes({ state: 'done' });
    expect([agent.made('made'), agent.made('loaded')]).toEqual([true, true]);
    expect(readFileSync(agent.instance.env.OPENCODE_TUI_CONFIG, 'utf8')).toBe(config);

    await agent.turn('@@question');
    await agent.instance.ok('answer', (await agent.request('text')).id, 'a sort of mauve');
    await expect.poll(() => JSON.stringify(agent.model.requests.at(-1).body)).toContain('a sort of mauve');
  },
);

agentTest('opencode')("opencode: a subagent's request blocks, and can be answered", async () => {
  const agent = await startAgent('opencode');
  await agent.turn('@@subagent-runs touch made');
  await agent.instance.ok('answer', (await agent.request('allow', 'touch made')).id, 'allow');
  await agent.becomes({ state: 'done', message: 'Mock reply: the subagent has the task' });
  expect(agent.made('made')).toBe(true);
});
