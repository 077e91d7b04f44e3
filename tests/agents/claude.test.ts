import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { agentTest } from '../rig/agents/index.ts';
import { SLOW_COMMAND } from '../rig/agents/markers.ts';
import { initRepository, write } from '../rig/git.ts';
import { historyScenario } from './history.ts';
import { agentScenarios, startAgent } from './scenarios.ts';

const test = agentTest('claude');

agentScenarios('claude', {
  interrupt: ['Escape'],
  exit: '/exit',
  clear: '/clear',
  denied: { state: 'idle', reason: 'interrupted' },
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

test("claude: the repository's own status line shows in a subfolder of a checkout", async () => {
  const statusLine = { type: 'command', command: 'echo line-of-the-project' };
  const agent = await startAgent('claude', {
    options: ['--cwd', 'web', '--worktree', 'fix'],
    async prepare({ project }) {
      initRepository(project, { 'web/a': '' });
      write(project, { '.claude/settings.local.json': JSON.stringify({ statusLine }) });
    },
  });
  await agent.instance.waitForText(agent.pane, 'line-of-the-project');
});

test('claude: its own prompt stays usable, and a whole turn passes while there is no server', async () => {
  const agent = await startAgent('claude');
  await agent.turn('@@run touch made');
  const request = await agent.request('allow');
  // For a moment after a request opens, keys still go to the prompt box.
  await sleep(2000);
  await agent.instance.ok('keys', agent.pane.id, '1');
  await agent.becomes({ state: 'done' });
  expect((await agent.instance.run('answer', request.id, 'deny')).stderr).toContain('answered in the pane');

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

test('claude: a task list, a question in parts, a plan, and a shell that outlasts its turn', async () => {
  const agent = await startAgent('claude', {
    options: ['--', '--permission-mode', 'acceptEdits'],
    prepare: async ({ env }) => Object.assign(env, { CLAUDE_CODE_ENABLE_TODO_TOOLS: '1' }),
  });
  const { instance, model } = agent;
  const turnOf = (prompt, ...calls) => {
    model.script({
      prompt,
      title: 'A title',
      steps: [...calls.map(([name, input]) => ({ call: { name, input } })), { text: 'Over.' }],
    });
    return agent.turn(prompt);
  };

  await turnOf(
    'keep a list',
    ...['One', 'Two', 'Three'].map((subject) => ['TaskCreate', { subject, description: subject }]),
    ['TaskUpdate', { taskId: '1', status: 'completed' }],
    ['TaskUpdate', { taskId: '3', status: 'deleted' }],
  );
  await agent.becomes({ facts: { plan: { done: 1, total: 2 } } });

  const options = ['Red', 'Blue'].map((label) => ({ label, description: `Very ${label}` }));
  const questions = [
    { question: 'Which walls?', header: 'Walls', options, multiSelect: true },
    { question: 'Which door?', header: 'Door', options, multiSelect: false },
  ];
  await turnOf('ask twice', ['AskUserQuestion', { questions }]);
  const choices = '- Red: Very Red\n- Blue: Very Blue';
  const question = await agent.request('deny', `Which walls? (choose any)\n${choices}\n\nWhich door?\n${choices}`);
  await instance.ok('answer', question.id, 'deny', '--reason', 'any');
  await agent.becomes({ state: 'done' });

  await turnOf('start planning', ['EnterPlanMode', {}]);
  const [file_path] = /[^\s"]+\/plans\/[\w-]+\.md/.exec(JSON.stringify(model.requests.map(({ body }) => body)));
  const content = '# Cart\n\n1. Remove the **cart**\n';
  await turnOf('propose it', ['Write', { file_path, content }], ['ExitPlanMode', {}], ['ExitPlanMode', {}]);
  const first = await agent.request('deny', content);
  expect(first).toMatchObject({ plan: true, text: content, answers: ['allow', 'deny'] });
  await instance.ok('answer', first.id, 'keep-planning', '--reason', 'keep the cart');
  await expect.poll(agent.inbox).toMatchObject([{ plan: true, id: expect.not.stringMatching(first.id) }]);
  expect(model.requests.at(-1).results.at(-1)).toContain('keep the cart');
  await instance.ok('answer', (await agent.request('allow')).id, 'approve');
  await agent.becomes({ state: 'done', facts: { mode: 'acceptEdits' } });

  const server = { command: SLOW_COMMAND, description: 'Dev server', run_in_background: true };
  expect(await turnOf('start a server', ['Bash', server])).toMatchObject({ state: 'done' });
  await expect.poll(agent.inbox).toMatchObject([{ kind: 'done', text: 'Over.\n\nStill running: Dev server' }]);
  await agent.prompt('@@hold');
  await agent.prompt('queued behind it');
  model.release();
  await agent.becomes({
    state: 'done',
    message: 'Mock reply: queued behind it',
    facts: { background: ['Dev server'] },
  });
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
  await expect.poll(agent.inbox).toMatchObject([{ answers: [] }]);
});
