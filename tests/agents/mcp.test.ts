import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { connectMcp } from '../groups/rig.ts';
import { agentTest } from '../rig/agents/index.ts';
import { git, initRepository, write } from '../rig/git.ts';
import { findProgram, testWith } from '../rig/programs.ts';
import { createAgentInstance } from './scenarios.ts';

const calls = (...list) => `Now @@paddock ${JSON.stringify(list)}`;

async function createWorld(config) {
  const world = await createAgentInstance();
  writeFileSync(join(world.instance.data, 'config.toml'), config);
  initRepository(world.instance.project, { 'a.txt': 'a\n' });
  return world;
}

const CLAUDE_WITH_TOOLS = '[agents.claude]\nmcp = true\nflags = "--allowedTools=mcp__paddock"\n';

agentTest('claude', 'codex')('Claude Code starts a Codex worker, prompts it, waits, and reads its reply', async () => {
  const { instance, model } = await createWorld(`${CLAUDE_WITH_TOOLS}[agents.codex]\nmcp = true`);
  const settings = () =>
    ['.claude/settings.json', '.codex/config.toml'].map((file) => readFileSync(join(instance.home, file), 'utf8'));
  const before = settings();
  await instance.ok('group', 'start', '--agent', 'claude', '--name', 'boss');
  const prompt = calls(
    ['start_worker', { agent: 'codex', name: 'helper', prompt: 'first job' }],
    ['wait_for_worker', { worker: 'helper' }],
    ['prompt_worker', { worker: 'helper', prompt: 'second job' }],
    ['wait_for_worker', { worker: 'helper' }],
    ['read_last_reply', { pane: 'helper' }],
  );
  const ended = await instance.json('prompt', 'boss', prompt, '--wait', '--timeout', '80');
  expect(ended).toMatchObject({ state: 'done', message: 'Mock reply: Mock reply: second job' });
  const { results } = model.requests.findLast(({ agent, kind }) => agent === 'claude' && kind === 'tool-result');
  expect([1, 3].map((step) => JSON.parse(results[step]))).toMatchObject([
    { settled: true, worker: { agent: 'codex', state: 'done' }, reply: 'Mock reply: first job' },
    { settled: true, reply: 'Mock reply: second job' },
  ]);
  expect(model.prompts).toEqual([prompt, 'first job', 'second job']);
  const asked = await instance.json('prompt', 'helper', calls(['workspace_context', {}]), '--wait');
  expect(asked.message).toMatch(/you.*helper.*worker/);
  expect(settings()[0]).toBe(before[0]);
  expect(settings()[1]).not.toContain('mcp');
});

agentTest('claude')(
  'the official client lists and calls every tool, and the conversation moves to a checkout and back',
  async () => {
    const { instance, model } = await createWorld('');
    const { main } = await instance.json('group', 'start', '--agent', 'claude', '--name', 'boss');
    const { conversation } = await instance.json('prompt', 'boss', 'remember the wombat', '--wait');
    const mcp = await connectMcp(instance, await instance.pane({ id: main.pane }));

    expect(await mcp.json('workspace_context')).toMatchObject({
      root: instance.project,
      checkout: instance.project,
      branch: 'main',
      you: { name: 'boss', role: 'main' },
      panes: [{ state: 'done' }],
    });
    expect(await mcp.json('search_history', { query: 'wombat' })).toMatchObject([{ id: conversation }]);
    const worker = await mcp.json('start_worker', { agent: 'claude', branch: 'side', name: 'helper' });
    expect(git(worker.cwd, 'branch', '--show-current')).toBe('side\n');
    expect(await mcp.refused('prompt_worker', { worker: 'helper', prompt: ' !touch x' })).toContain(
      'may not start with',
    );
    await mcp.text('prompt_worker', { worker: 'helper', prompt: 'Go @@run touch made' });
    expect(await mcp.json('wait_for_worker', { worker: 'helper' })).toMatchObject({ worker: { state: 'blocked' } });
    expect(await mcp.text('prompt_worker', { worker: 'helper', prompt: 'yes' })).toContain(
      'Queued, since the agent is blocked',
    );
    await expect.poll(() => mcp.text('read_screen', { pane: 'helper' })).toContain('touch made');
    expect(await mcp.text('read_last_reply', { pane: 'main' })).toBe('Mock reply: remember the wombat');

    const asWorker = await connectMcp(instance, await instance.pane(worker));
    expect(await asWorker.refused('start_worker', { agent: 'claude' })).toContain('Only the main agent');
    expect(await asWorker.refused('prompt_worker', { worker: 'boss', prompt: 'hi' })).toContain(
      "Only a group's main agent",
    );
    const { id } = await asWorker.json('send_mail', { to: 'main', body: 'stuck' });
    expect(await mcp.json('wait_for_mail')).toMatchObject([{ id, from: 'helper', body: 'stuck' }]);
    expect(await mcp.json('read_mail', { id })).toMatchObject({ acknowledgedAt: null });
    await mcp.json('acknowledge_mail', { ids: [id] });
    await instance.kill();
    await mcp.json('send_mail', { reply_to: id, body: 'wait' });
    expect(await mcp.json('list_mail', { thread: id })).toMatchObject([{ to: 'main' }, { to: 'helper' }]);
    await instance.ok('group', 'start-worker', '--name', 'mine');
    expect(await mcp.refused('stop_worker', { worker: 'mine' })).toContain('You did not start mine');
    await mcp.text('stop_worker', { worker: 'helper' });
    expect(await mcp.refused('check_task')).toContain('You work in no task');
    write(instance.project, { 'paddock.toml': '[worktrees]\ncheck = "echo Not yet; false"\n' });
    await instance.ok('trust', '--yes');
    expect(await mcp.json('check_task', { task: 'side' })).toMatchObject({
      state: 'failed',
      output: expect.stringContaining('Not yet'),
    });
    expect(await mcp.refused('queue_task', { prompt: 'Later', after: ['nothing'] })).toContain('There is no task');
    expect(await mcp.refused('queue_task', { prompt: 'Later', after: ['side'] })).toContain('cannot wait');
    await mcp.json('queue_task', { prompt: 'Also' });
    expect(await mcp.json('list_tasks')).toMatchObject([{ title: 'side', check: 'failed' }, { title: 'Also' }]);

    const arrives = async (cwd, message) => {
      const pane = () => instance.pane({ id: main.pane });
      await expect.poll(pane, { timeout: 45_000 }).toMatchObject({ cwd, conversation, state: 'done', message });
      return connectMcp(instance, await pane());
    };
    await mcp.text('enter_checkout', { branch: 'side', prompt: 'carry on here' });
    const moved = await arrives(worker.cwd, 'Mock reply: carry on here');
    expect(JSON.stringify(model.requests.findLast(({ kind }) => kind === 'prompt').body)).toContain(
      'remember the wombat',
    );
    expect(await mcp.refused('workspace_context')).toContain('A credential ends with its pane');
    await moved.text('leave_checkout', { prompt: 'home again' });
    await arrives(instance.project, 'Mock reply: home again');
    expect((await instance.json('group', 'inspect')).main).toMatchObject({ pane: main.pane, status: 'running' });
    expect(new Set([...mcp.called, ...moved.called])).toEqual(new Set(await mcp.names()));

    const outside = await connectMcp(instance);
    expect(await outside.names()).toEqual([
      'workspace_context',
      'list_tasks',
      'read_screen',
      'read_last_reply',
      'search_history',
    ]);
    expect(await outside.json('workspace_context')).toMatchObject({ root: instance.project, you: null });
  },
);

const OTHERS = ['opencode', 'pi', 'omp'];

agentTest(...OTHERS)('each other CLI that takes a server for one launch is offered the tools', async () => {
  const { instance, model } = await createWorld(OTHERS.map((id) => `[agents.${id}]\nmcp = true\n`).join(''));
  const offers = async (id) => {
    const pane = await instance.json('new', '--agent', id);
    const offered = async () => {
      await instance.ok('prompt', pane.id, 'hello', '--wait');
      return JSON.stringify(model.requests.findLast(({ agent, kind }) => agent === id && kind === 'prompt').body);
    };
    // Some start their first turn before a server has answered.
    await expect
      .poll(async () => (await offered()).includes('start_worker'), { timeout: 40_000, message: id })
      .toBe(true);
  };
  await Promise.all(OTHERS.map(offers));
});

(findProgram('bwrap') ? agentTest('claude') : testWith('bwrap'))(
  'members in sandboxes are tasks, and reach their group through the tools alone',
  async () => {
    const { instance, model } = await createWorld(CLAUDE_WITH_TOOLS);
    writeFileSync(join(instance.project, 'paddock.toml'), '[group]\nsandbox = "bwrap"\n');
    await instance.json('new', '--name', 'outsider', '--', 'cat');
    await instance.ok('group', 'start', '--agent', 'claude', '--name', 'boss');
    const prompt = calls(
      ['start_worker', { agent: 'claude', name: 'helper', prompt: 'first job', memory_mb: 2000 }],
      ['wait_for_worker', { worker: 'helper' }],
      ['send_mail', { to: 'user', body: 'from inside' }],
      ['read_screen', { pane: 'outsider' }],
      ['search_history', { query: 'job' }],
    );
    await instance.ok('prompt', 'boss', prompt, '--wait', '--timeout', '80');
    const { results } = model.requests.findLast(({ kind }) => kind === 'tool-result');
    expect(results.slice(1).join('\n')).toMatch(/Mock reply: first job.*no pane "outsider".*out of a sandbox's reach/s);
    expect(await instance.json('mail', 'wait')).toMatchObject([{ from: { name: 'main' }, body: 'from inside' }]);
    const { members } = await instance.json('group', 'inspect');
    expect(members.map(({ pane, reservedMb }) => [pane.sandbox.kind, reservedMb])).toEqual([
      ['bwrap', 4096],
      ['bwrap', 2000],
    ]);
    await expect.poll(async () => (await instance.tasks()).map(({ status }) => status)).toEqual(['review', 'review']);
  },
);
