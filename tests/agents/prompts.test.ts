// A prompt reaches the prompt box of each real CLI, or nothing is pressed.

import { writeFileSync } from 'node:fs';
import { expect } from 'vitest';
import { agentTest } from '../rig/agents/index.ts';
import { startAgent } from './scenarios.ts';
import { walk } from './walk.ts';

const STEPS = Number(process.env.WALK_STEPS ?? 4);
const SEED = Number(process.env.WALK_SEED ?? 1);

async function isHeld(agent, ...flags) {
  const before = agent.model.prompts.length;
  expect((await agent.prompt('hello', ...flags)).code).toBe(1);
  for (const { id } of await agent.instance.json('queue')) await agent.instance.ok('queue', '--cancel', id);
  expect(agent.model.prompts).toHaveLength(before);
}

/** Ctrl-Z brings the last prompt back. */
async function undo(agent) {
  await agent.instance.ok('keys', agent.pane.id, 'C-z');
  await isHeld(agent, '--force');
  await agent.instance.ok('keys', agent.pane.id, 'C-e', 'C-u');
}

/** Keys that leave the box empty are no draft, and Left opens a list of conversations. */
async function browse(agent) {
  await agent.instance.ok('keys', agent.pane.id, 'Up');
  await isHeld(agent);
  await agent.instance.ok('keys', agent.pane.id, 'Down');
  expect(await agent.turn('after browsing')).toMatchObject({ message: 'Mock reply: after browsing' });
  await agent.instance.ok('keys', agent.pane.id, 'Left');
  await isHeld(agent, '--force');
  await agent.instance.ok('keys', agent.pane.id, 'Escape');
  await expect.poll(() => agent.now().state).toMatch(/idle|done/);
}

const AGENTS = {
  claude: { first: browse, interrupt: ['Escape'], commands: ['/model', '/help', '/clear'] },
  codex: { first: browse, interrupt: ['Escape'], commands: ['/model', '/new', '/clear'] },
  gemini: { first: undo, interrupt: ['Escape'], commands: ['/model', '/help', '/settings'], keys: [['C-z']] },
  grok: { first: undo, interrupt: ['C-c'], commands: ['/model', '/help', '/new'], keys: [['C-z']], requests: false },
  opencode: { interrupt: ['Escape', 'Escape'], commands: ['/models', '/help', '/new'] },
  pi: { interrupt: ['Escape'], commands: ['/model', '/settings', '/new'] },
  omp: { interrupt: ['Escape'], commands: ['/model', '/settings', '/new'] },
};

for (const [index, [id, { first, ...options }]] of Object.entries(AGENTS).entries())
  agentTest(id)(
    `${id}: on a random walk each confirmed prompt arrives once and as written, and nothing else does`,
    async () => {
      const agent = await startAgent(id);
      await agent.turn('listen on :80');
      expect(agent.model.prompts.map((prompt) => prompt.trim())).toEqual(['listen on :80']);
      await first?.(agent);
      const counts = await walk(agent, { ...options, steps: STEPS, seed: SEED * 10 + index });
      if (process.env.WALK_STEPS) console.log(id, counts);
    },
    60_000 + STEPS * 10_000,
  );

agentTest('codex')('a warning that is left under the prompt box keeps no prompt back', async () => {
  const agent = await startAgent('codex');
  await agent.turn('first');
  // Where Codex's own stderr lands: in the row under the cursor, which it takes to be blank.
  writeFileSync(`/proc/${agent.pane.pid}/fd/1`, '\x1b7\x1b[B\x1b[20Ca stray warning\x1b8');
  await expect.poll(() => agent.instance.read(agent.pane)).toContain('a stray warning');
  expect(await agent.turn('second')).toMatchObject({ message: 'Mock reply: second' });
  expect(agent.model.prompts.map((prompt) => prompt.trim())).toEqual(['first', 'second']);
});
