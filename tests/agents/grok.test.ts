import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { agentTest } from '../rig/agents/index.ts';
import { historyScenario } from './history.ts';
import { agentScenarios, startAgent } from './scenarios.ts';

const test = agentTest('grok');

agentScenarios('grok', {
  interrupt: ['C-c'],
  exit: '/exit',
  clear: '/new',
  denied: null,
  resetTime: false,
  without: ['allow', 'subagent'],
  facts: { model: 'mock-model', contextUsed: expect.any(Number) },
  model: 'mock-model',
});

historyScenario('grok', {
  async delegate({ instance, pane, turn }) {
    await turn('@@subagent');
    await instance.waitForText(pane, '2 (○) Yes, send once');
    await instance.ok('keys', pane.id, '2');
  },
});

test('grok: a request stays the same while its title blinks, and can be denied but not allowed', async () => {
  const agent = await startAgent('grok');
  await agent.turn('@@run touch made');
  const request = await agent.request('deny', 'touch made');
  expect(request.answers).toEqual(['deny']);
  const FOCUS_LOST = '\x1b[O';
  await agent.instance.ok('send', agent.pane.id, FOCUS_LOST);
  const title = () => agent.now().title;
  for (let blinks = 0; blinks < 3; blinks++) await expect.poll(title).not.toBe(title());
  expect((await agent.instance.run('answer', request.id, 'allow')).code).toBe(1);
  await agent.instance.ok('answer', request.id, 'deny');
  await agent.becomes({ state: 'idle', reason: 'interrupted' });
  expect(agent.states.filter((state) => state === 'blocked (permission)')).toHaveLength(1);
  expect(agent.made('made')).toBe(false);
});

test('grok: a turn with a subagent is done once, at its real end', async () => {
  const agent = await startAgent('grok');
  await agent.turn('@@subagent');
  await agent.instance.waitForText(agent.pane, '2 (○) Yes, send once');
  await agent.instance.ok('keys', agent.pane.id, '2');
  await expect
    .poll(async () => (await agent.signals()).slice(-3))
    .toEqual(expect.arrayContaining(['turn-end done', 'phase ready']));
  expect((await agent.instance.pane(agent.pane)).state).toBe('working');
  agent.model.release();
  await agent.becomes({ state: 'done', message: 'Mock reply: the subagent is done' });
  expect(agent.states.filter((state) => state === 'done')).toHaveLength(1);
});

test('grok: signed out, the state is unknown', async () => {
  const prepare = async ({ home }) => rmSync(join(home, '.grok', 'config.toml'));
  const agent = await startAgent('grok', { prepare, ready: 'unknown' });
  await agent.instance.waitForText(agent.pane, 'quit');
  expect(await agent.instance.pane(agent.pane)).toMatchObject({ title: 'grok', state: 'unknown' });
});

test('grok: in a shell the integration adds the permission mode, and can be undone', async () => {
  const agent = await startAgent('grok', { shell: true, prepare: (it) => it.ok('integrate', 'grok', '--yes') });
  await agent.turn('hello');
  await agent.becomes({ state: 'done', message: 'Mock reply: hello', facts: { mode: 'default' } });
  await agent.instance.ok('integrate', 'grok', '--undo', '--yes');
  expect(readdirSync(join(agent.instance.home, '.grok', 'hooks'))).toEqual([]);
});
