import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { agentTest } from '../rig/agents/index.ts';
import { historyScenario } from './history.ts';
import { agentScenarios, startAgent } from './scenarios.ts';

const test = agentTest('claude');

agentScenarios('claude', {
  ...{ interrupt: ['Escape'], exit: '/exit', clear: '/clear', denied: { state: 'idle', reason: 'interrupted' } },
  facts: { model: expect.any(String), contextUsed: expect.any(Number), costUsd: expect.any(Number), mode: 'default' },
});

historyScenario('claude');

test("claude: the user's hooks, status line and --settings still run, and their file is untouched", async () => {
  const hook = (file) => ({ Stop: [{ hooks: [{ type: 'command', command: `touch ${file}` }] }] });
  const settings = JSON.stringify({
    hooks: hook('from-file'),
    statusLine: { type: 'command', command: 'grep -o session_id | sed s/_/-of-mine-/' },
  });
  const path = ({ home }) => join(home, '.claude', 'settings.json');
  const agent = await startAgent('claude', {
    options: ['--', '--settings', JSON.stringify({ hooks: hook('from-flag') })],
    prepare: async (instance) => writeFileSync(path(instance), settings),
  });
  await agent.turn('hello');
  await agent.becomes({ message: 'Mock reply: hello', facts: { model: expect.any(String) } });
  await agent.instance.waitForText(agent.pane, 'session-of-mine-id');
  await expect.poll(() => [agent.made('from-file'), agent.made('from-flag')]).toEqual([true, true]);
  expect(readFileSync(path(agent.instance), 'utf8')).toBe(settings);
});

test('claude: its own prompt stays usable, and a whole turn passes while there is no server', async () => {
  const agent = await startAgent('claude');
  await agent.turn('@@run touch made');
  const request = await agent.request('allow');
  // For a moment after a request opens, keys still go to the prompt box.
  await sleep(2000);
  await agent.instance.ok('keys', agent.pane.id, '1');
  await agent.becomes({ state: 'done' });
  expect((await agent.instance.run('answer', request.id, 'deny')).stderr).toContain('stale');

  await agent.prompt('@@hold');
  await expect.poll(() => agent.model.held).toBe(1);
  const { pid, keeperPid } = await agent.instance.status();
  process.kill(keeperPid, 'SIGSTOP');
  process.kill(pid, 'SIGKILL');
  agent.model.release();
  const reports = join(agent.instance.state, 'panes', agent.pane.id, 'reports');
  await expect
    .poll(() => readdirSync(reports).join())
    .toContain('claude.Stop.')
    .finally(() => process.kill(keeperPid, 'SIGCONT'));
  await agent.becomes({ state: 'done', message: expect.stringContaining('released') });
});

test('claude: allowing for the conversation asks no more and saves no rule, and a question takes text', async () => {
  const agent = await startAgent('claude');
  await agent.turn('@@twice uname -a | xargs true ;; uname -a | xargs true');
  await agent.instance.ok('answer', (await agent.request('allow-conversation')).id, 'allow', '--for-conversation');
  await agent.becomes({ state: 'done' });
  expect(agent.made('.claude/settings.local.json')).toBe(false);

  await agent.turn('@@question');
  await agent.instance.ok('answer', (await agent.request('text')).id, 'a sort of mauve');
  await expect.poll(() => JSON.stringify(agent.model.requests.at(-1).body)).toContain('a sort of mauve');
  expect((await agent.instance.json('models', 'claude')).length).toBeGreaterThan(1);
});

test("claude: a person's draft is neither lost nor joined to a script's prompt", async () => {
  const agent = await startAgent('claude');
  await agent.turn('warm up');
  await agent.instance.ok('send', agent.pane.id, 'half a thought');
  expect(await agent.prompt('from a script')).toMatchObject({ code: 1, stderr: expect.stringContaining('draft') });
  await agent.prompt('from a script', '--queue');
  await agent.instance.waitForText(agent.pane, 'half a thought');
  await agent.instance.ok('keys', agent.pane.id, 'Enter');
  await expect.poll(() => agent.model.prompts).toEqual(['warm up', 'half a thought', 'from a script']);
});

test('claude: at the trust screen it is blocked, and no answer is offered', async () => {
  const agent = await startAgent('claude', { options: ['--cwd', '../bin'], ready: 'blocked' });
  expect(agent.states).not.toContain('idle');
  expect(agent.inbox()).toMatchObject([{ answers: [] }]);
});
