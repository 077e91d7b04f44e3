// One conversation of a real CLI, from its first turn to after a reboot.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { tokensByCcusage } from '../rig/agents/ccusage.ts';
import { agentTest } from '../rig/agents/index.ts';
import { TOKENS } from '../rig/agents/protocols/wire.ts';
import { reboot } from '../rig/reboot.ts';
import { checkAlteredLogs } from './altered-logs.ts';
import { startAgent } from './scenarios.ts';

/** Drives any pane of an instance, and reads what it saved. */
export function conversationsOf(instance) {
  const explain = (pane) => async (error) => {
    error.message += `\n${await instance.ok('explain', pane.id)}\n${await instance.read(pane)}`;
    throw error;
  };
  const wait = (pane, state) => instance.waitForState(pane, state, 45).catch(explain(pane));
  const messages = async (id) => (await instance.json('transcript', id)).messages;
  return {
    wait,
    messages,
    prompts: async (id) => (await messages(id)).filter(({ kind }) => kind === 'user').map(({ text }) => text.trim()),
    tokens: async () => (await instance.json('usage', '--no-quota')).tokens,

    /** Waits until the pane is ready, and gives it once that turn is done and its conversation known. */
    async say(pane, text) {
      const { agent } = await wait(pane, 'idle,done');
      // Its title says that it is ready while it still loads, and on a busy machine it then reads no paste for seconds.
      if (agent === 'omp')
        await expect.poll(() => instance.ok('explain', pane.id), { timeout: 45_000 }).toMatch(/hook +ready/);
      await instance.json('prompt', pane.id, text, '--wait', '--timeout', '45').catch(explain(pane));
      await expect
        .poll(() => instance.pane(pane))
        .toMatchObject({ state: 'done', conversation: expect.any(String) })
        .catch(explain(pane));
      return instance.pane(pane);
    },
  };
}

export const totalOf = (uses, kind) => uses.reduce((sum, use) => sum + use[kind], 0);

/** `delegate` runs a turn with a subagent, where the usual way does not do. `prepare` is as in `startAgent`. */
export function historyScenario(id, { delegate = (agent) => agent.prompt('@@subagent'), prepare = undefined } = {}) {
  agentTest(id, 'ccusage')(
    `${id}: a conversation is listed, found, read, counted, resumed, forked and restored`,
    async () => {
      const agent = await startAgent(id, { prepare });
      const { instance, client, model } = agent;
      const { wait, say, messages, prompts, tokens } = conversationsOf(instance);
      const typed = ['@@run sort note.txt'];
      writeFileSync(join(instance.project, 'note.txt'), 'marmalade_jar\n');
      if ((await agent.turn(typed[0])).state === 'blocked')
        await instance.ok('answer', (await agent.request('allow')).id, 'allow');
      await agent.becomes({ state: 'done' });
      if (delegate) {
        typed.push('@@subagent');
        await delegate(agent);
        await expect.poll(() => model.held).toBe(1);
        model.release();
        await agent.becomes({ state: 'done' });
      }

      const { conversation } = agent.now();
      expect(await instance.json('history', '--all')).toMatchObject([
        { id: conversation, agent: id, cwd: instance.project, pane: agent.pane.id },
      ]);
      expect(await instance.json('history', '--search', 'marmalade_jar')).toMatchObject([{ id: conversation }]);
      const [prompt, call, result, reply] = await messages(conversation);
      expect([prompt, call, result, reply]).toMatchObject([
        { kind: 'user', text: typed[0] },
        { kind: 'call', text: 'sort note.txt' },
        { kind: 'result', call: call.call, text: expect.stringContaining('marmalade_jar'), failed: false },
        { kind: 'assistant', text: 'Mock reply: the tool call is over' },
      ]);

      await instance.ok('stop', agent.pane.id, '--yes');
      const resumed = await instance.json('resume', conversation);
      expect(await say(resumed, 'again')).toMatchObject({ conversation, message: 'Mock reply: again' });
      expect(await client.api.history.ofPane({ pane: resumed.id })).toBe(conversation);
      await instance.ok('stop', resumed.id, '--yes');

      const agreesWithCcusage = async () => {
        const uses = await tokens();
        const ours = { input: totalOf(uses, 'input'), output: totalOf(uses, 'output') };
        // It does not know Oh My Pi.
        if (id !== 'omp') expect(tokensByCcusage(id, instance.home)).toEqual(ours);
      };
      // It counts again what a fork of these has copied.
      const recountsForks = id === 'gemini' || id === 'opencode';
      if (recountsForks) await agreesWithCcusage();

      const fork = await say(await instance.json('fork', conversation), 'aside');
      await expect
        .poll(() => instance.json('history'))
        .toMatchObject([
          { id: fork.conversation, pane: fork.id, forkOf: id === 'opencode' ? null : conversation },
          { id: conversation, pane: null },
        ]);
      const { conversations, notUnderstood } = await client.api.history.list({ wait: 'indexed' });
      expect(conversations[0].title).not.toBe(conversations[1].title);
      expect(notUnderstood).toEqual([]);
      expect(await client.api.history.ofPane({ pane: fork.id })).toBe(fork.conversation);

      await reboot(instance);
      expect(await instance.json('restore', '--yes')).toMatchObject([{ conversation: fork.conversation, error: null }]);
      await wait(fork, 'idle');
      expect(await say(fork, 'restored')).toMatchObject({ conversation: fork.conversation });
      await expect.poll(() => prompts(fork.conversation)).toEqual([...typed, 'again', 'aside', 'restored']);
      expect(await prompts(conversation)).toEqual([...typed, 'again']);

      // No CLI logs what a title cost.
      const replies = model.requests.filter(({ kind }) => kind !== 'side').length;
      await expect.poll(async () => totalOf(await tokens(), 'output')).toBe(replies * TOKENS.output);
      expect(totalOf(await tokens(), 'input')).toBe(replies * TOKENS.input);
      if (!recountsForks) await agreesWithCcusage();

      await instance.ok('stop', fork.id, '--yes');
      // Its log is a database, which its reader's own tests alter.
      if (id !== 'opencode') await checkAlteredLogs(id, instance);
    },
    180_000,
  );
}
