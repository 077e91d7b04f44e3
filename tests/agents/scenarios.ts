// The same scenarios for every real CLI, against the mock model. Each agent's test file says where it differs.

import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { agentTest, startAgentWorld } from '../rig/agents/index.ts';
import { createInstance } from '../rig/instance.ts';

/** An instance that finds the real CLIs, set up for a mock model. They trust its `project`, which `prepare` may move. */
export async function createAgentInstance(prepare = (_instance) => {}) {
  const instance = createInstance();
  prepare(instance);
  const { env, model, close } = await startAgentWorld(instance);
  onTestFinished(close);
  Object.assign(instance.env, env, { PATH: `${instance.bin}:${env.PATH}` });
  // A login shell sets its own PATH.
  writeFileSync(join(instance.home, '.profile'), `PATH='${instance.env.PATH}'\n`);
  return { instance, model };
}

/**
 * Starts a real agent in a pane, and waits until it is ready. `prepare` may add to its scratch HOME first.
 * With `shell`, its name is typed into a shell.
 */
export async function startAgent(
  id,
  { options = [], prepare = async (_instance) => {}, ready = 'idle', shell = false } = {},
) {
  const { instance, model } = await createAgentInstance();
  await prepare(instance);
  const client = await instance.client();
  const pane = await instance.json('new', ...(shell ? [] : ['--agent', id]), ...options);
  if (shell) await instance.ok('send', pane.id, id, '--enter');
  const now = () => client.getSnapshot().state.panes[pane.id];
  const inbox = () => Object.values(client.getSnapshot().state.inbox);

  /** Every state that a client was shown, without repeats. */
  const states = [];
  client.subscribe(() => {
    const { state, reason } = now() ?? {};
    const label = reason ? `${state} (${reason})` : state;
    if (label !== states.at(-1)) states.push(label);
  });
  const explain = async (error) => {
    error.message += `\n${await instance.ok('explain', pane.id)}\n${await instance.read(pane)}`;
    throw error;
  };
  const becomes = (fields) => expect.poll(now, { timeout: 45_000 }).toMatchObject(fields).catch(explain);
  await becomes({ state: ready });

  return {
    instance,
    client,
    model,
    pane,
    now,
    inbox,
    states,
    becomes,
    /** The latest signals that its state was worked out from. */
    signals: async () => (await client.api.agents.explain({ pane: pane.id })).signals.map(({ signal }) => signal),
    made: (file) => existsSync(join(instance.project, file)),
    prompt: (text, ...flags) => instance.run('prompt', pane.id, text, '--json', ...flags),
    /** Submits a prompt, and gives the pane as that turn ended or blocked. */
    turn: (text) => instance.json('prompt', pane.id, text, '--wait', '--timeout', '45').catch(explain),
    /** The open request, once it can be answered in that way. */
    async request(answer, text = '') {
      await expect
        .poll(inbox)
        .toMatchObject([{ answers: expect.arrayContaining([answer]), text: expect.stringContaining(text) }]);
      return inbox()[0];
    },
  };
}

/**
 * `interrupt` is the keys that interrupt a turn, `exit` and `clear` are prompts, and `denied` is the state after a plain
 * denial. `facts` is what a first turn makes known. `without` names scenarios that the CLI has no counterpart of,
 * or that Paddock cannot do with it. `model` is one that it lists, and `inShell` its state when typed into a shell.
 */
export function agentScenarios(
  id,
  {
    interrupt,
    exit,
    clear,
    denied,
    facts = {},
    resetTime = true,
    waitsForSubagent = false,
    without = [],
    prepare = undefined,
    model = '',
    inShell = 'idle',
  },
) {
  const test = agentTest(id);
  const start = (options = {}) => startAgent(id, { prepare, ...options });
  const has = (scenario) => !without.includes(scenario);

  test(`${id}: a first prompt, a long one, a new conversation and exit`, async () => {
    const agent = await start({
      options: ['--prompt', 'the first', ...(model ? ['--model', model] : [])],
      ready: 'done',
    });
    await agent.becomes({ message: expect.stringContaining('Mock reply: the first'), facts });
    await expect
      .poll(agent.inbox)
      .toMatchObject([{ kind: 'done', text: expect.stringContaining('Mock reply: the first') }]);
    await agent.client.api.panes.seen({ pane: agent.pane.id });
    expect([agent.now().state, agent.inbox()]).toEqual(['idle', []]);

    const long = Array.from({ length: 40 }, (_, line) => `line ${line} 世界`).join('\n');
    expect(await agent.turn(long)).toMatchObject({ state: 'done' });
    expect(agent.model.prompts.filter((prompt) => prompt.includes(long))).toHaveLength(1);

    if (clear) {
      const { conversation } = agent.now();
      await agent.client.api.panes.seen({ pane: agent.pane.id });
      await agent.prompt(clear);
      await agent.becomes({ state: 'idle', reason: null, draft: false });
      expect(await agent.turn('afresh')).toMatchObject({ state: 'done' });
      await agent.becomes({ message: expect.stringContaining('afresh') });
      expect(agent.now().conversation).not.toBe(conversation);
    }

    expect((await agent.prompt(exit)).code).toBe(0);
    await agent.becomes({ agent: null, state: null, exitCode: null });
    expect(agent.inbox()).toEqual([]);
  });

  if (has('allow'))
    test(`${id}: allow, a stale answer after a kill of the server, and deny`, async () => {
      const agent = await start();
      expect(await agent.turn('@@twice touch first ;; touch second')).toMatchObject({ state: 'blocked' });
      const first = await agent.request('allow', 'touch first');
      expect(first.kind).toBe('permission');
      expect(await agent.prompt('not now')).toMatchObject({ code: 1, stderr: expect.stringContaining('blocked') });
      await agent.instance.kill();
      await agent.instance.ok('answer', first.id, 'allow');

      const second = await agent.request('deny', 'touch second');
      expect(await agent.instance.run('answer', first.id, 'allow')).toMatchObject({
        code: 1,
        stderr: expect.stringContaining('Already answered'),
      });
      await expect.poll(agent.inbox).toMatchObject([{ id: second.id, answers: expect.arrayContaining(['deny']) }]);
      await agent.instance.ok('answer', second.id, 'deny');
      await agent.becomes(denied);
      expect([agent.made('first'), agent.made('second')]).toEqual([true, false]);

      await agent.turn('@@run touch third');
      await agent.instance.ok(
        'answer',
        (await agent.request('deny', 'touch third')).id,
        'deny',
        '--reason',
        'use the other folder',
      );
      await expect
        .poll(() => JSON.stringify(agent.model.requests.map(({ body }) => body)))
        .toContain('use the other folder');
      expect(agent.made('third')).toBe(false);
    });

  if (model)
    test(`${id}: it lists its models, is recognised when typed into a shell, and leaves that no prompt`, async () => {
      const agent = await start({ shell: true, ready: inShell });
      expect(agent.now().agent).toBe(id);
      expect(await agent.instance.json('models', id)).toContainEqual(expect.objectContaining({ id: model }));
      if (inShell === 'unknown') return;
      await agent.prompt(exit);
      expect((await agent.prompt('touch ran', '--force')).code).toBe(1);
      await agent.becomes({ agent: null });
      expect(await agent.instance.read(agent.pane)).not.toContain('touch ran');
    });

  test(`${id}: words are not a request, an interrupt is not a result, and an error is a failure`, async () => {
    const agent = await start();
    await agent.prompt('@@says-yes');
    await agent.instance.waitForText(agent.pane, 'Shall I push');
    expect([agent.now().state, agent.inbox()]).toEqual(['working', []]);
    await agent.instance.ok('keys', agent.pane.id, ...interrupt);
    await agent.becomes({ state: 'idle', reason: 'interrupted' });

    // Some agents put an interrupted prompt back into their box.
    await agent.instance.ok('keys', agent.pane.id, 'C-u');
    expect((await agent.prompt('@@error', '--wait')).code).toBe(1);
    await agent.becomes({ state: 'failed', reason: 'error', message: expect.any(String) });
    await expect.poll(agent.inbox).toMatchObject([{ kind: 'failed' }]);
    expect(agent.states.filter((state) => /done|blocked/.test(state))).toEqual([]);
  });

  // Starting a CLI costs more than any of these turns, so they share one.
  const turns = [
    has('question') && { name: 'a question', run: (agent) => answersQuestion(agent, has('descriptions')) },
    has('subagent') && {
      name: 'a turn with a subagent that is done once',
      run: (agent) => outlastsSubagent(agent, waitsForSubagent),
    },
    has('quota') && { name: 'running out of quota', run: (agent) => runsOutOfQuota(agent, resetTime) },
  ].filter(Boolean);
  if (turns.length > 0)
    test(`${id}: ${turns.map(({ name }) => name).join(', then ')}`, async () => {
      const agent = await start();
      for (const { run } of turns) {
        await agent.client.api.panes.seen({ pane: agent.pane.id });
        await agent.becomes({ state: 'idle' });
        agent.states.length = 0;
        await run(agent);
      }
    });
}

async function answersQuestion(agent, hasDescriptions) {
  await agent.turn('@@question');
  const question = await agent.request('option');
  expect(question).toMatchObject({ kind: 'question', options: ['Red', 'Blue'] });
  if (hasDescriptions) expect(question.descriptions).toEqual(['A warm colour', 'A cool colour']);
  await agent.instance.ok('answer', question.id, 'blue');
  await agent.becomes({ state: 'done', message: expect.stringContaining('you chose Blue') });
}

async function outlastsSubagent(agent, waitsForSubagent) {
  await agent.prompt('@@subagent');
  await expect.poll(() => agent.model.held).toBe(1);
  if (!waitsForSubagent) await agent.instance.waitForText(agent.pane, 'the subagent has the task');
  expect(agent.now().state).toBe('working');
  agent.model.release();
  await agent.becomes({ state: 'done' });
  expect(agent.states.filter((state) => state === 'done')).toHaveLength(1);
}

async function runsOutOfQuota(agent, hasResetTime) {
  await agent.prompt('@@quota');
  await agent.becomes({ state: 'failed', reason: 'quota', ...(hasResetTime && { resetsAt: expect.any(String) }) });
  expect(agent.states).not.toContain('done');
}
