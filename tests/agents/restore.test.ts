import { expect } from 'vitest';
import { agentTest } from '../rig/agents/index.ts';
import { reboot } from '../rig/reboot.ts';
import { startAgent } from './scenarios.ts';

const test = agentTest('claude', 'codex');

test('agents that share a directory each return to the conversation that they were in, with their own flags', async () => {
  const nesting = ['--allowedTools', 'Bash(claude:*)'];
  const first = await startAgent('claude', { options: ['--', ...nesting] });
  const { instance } = first;
  const ready = (pane, state = 'idle') => instance.json('wait', pane.id, '--state', state, '--timeout', '45');
  const turn = (pane, text) => instance.json('prompt', pane.id, text, '--wait', '--timeout', '45');
  const second = await instance.json(
    'new',
    '--agent',
    'claude',
    '--model',
    'haiku',
    '--',
    '--verbose',
    'given as a flag',
  );
  const third = await instance.json('new', '--agent', 'codex', '--', '--no-alt-screen');
  const quitter = await instance.json('new', '--agent', 'claude');
  await Promise.all([ready(second, 'done'), ready(third), ready(quitter)]);
  await Promise.all([first.turn('@@run claude -p nested'), turn(third, 'third'), turn(quitter, 'fourth')]);
  await instance.ok('send', quitter.id, '/exit', '--enter');
  await expect.poll(() => instance.pane(quitter)).toMatchObject({ agent: null });
  expect((await instance.json('history')).length).toBe(5);
  const conversationOf = async (pane) => (await instance.pane(pane)).conversation;
  const [original, older] = [await conversationOf(first.pane), await conversationOf(third)];
  // It has no log until its first prompt.
  const fork = await instance.json('fork', await conversationOf(second));

  await instance.ok('prompt', third.id, '/new');
  await expect.poll(() => conversationOf(third)).not.toBe(older);
  await turn(third, 'newer');
  await instance.ok('keys', third.id, 'Left');
  await instance.waitForText(third, 'enter open');
  await instance.ok('keys', third.id, 'Down', 'Enter');
  await expect.poll(() => conversationOf(third)).toBe(older);

  // This moves the conversation to a background process, and starts a spare one that inherits the hooks too.
  await instance.ok('keys', first.pane.id, 'Left');
  await expect.poll(() => instance.ok('explain', first.pane.id)).toContain("another conversation's");
  await instance.ok('keys', first.pane.id, 'Escape');
  await ready(first.pane, 'idle,done');
  const { conversation: moved } = await first.turn('moved');
  expect(moved).not.toBe(original);
  await instance.ok('keys', first.pane.id, 'Left');
  await first.becomes({ state: 'unknown', conversation: moved });
  await ready(fork);
  const before = await instance.json('ls');

  await reboot(instance, 'shutdown');
  expect(await instance.json('restore', '--yes')).toMatchObject([
    { agent: 'claude', conversation: moved, flags: nesting, error: null },
    { agent: 'claude', conversation: before[1].conversation, flags: ['--verbose'], error: null },
    { agent: 'codex', conversation: older, flags: ['--no-alt-screen'], error: null },
    { agent: null, error: null },
    { agent: 'claude', notice: expect.stringContaining('forked again'), error: null },
  ]);
  expect((await instance.pane(second)).command).toContain('--model=haiku');
  const prompts = await Promise.all(
    before.slice(0, 3).map(async (pane) => {
      await ready(pane);
      expect(await turn(pane, 'again')).toMatchObject({ state: 'done', conversation: pane.conversation });
      const { messages } = await instance.json('transcript', pane.conversation);
      return messages.filter(({ kind }) => kind === 'user').map(({ text }) => text);
    }),
  );
  expect(prompts).toEqual([
    ['@@run claude -p nested', 'moved', 'again'],
    ['given as a flag', 'again'],
    ['third', 'again'],
  ]);

  await ready(fork);
  await turn(fork, 'aside');
  expect(JSON.stringify(first.model.requests.find(({ prompt }) => prompt === 'aside').body)).toContain(
    'given as a flag',
  );

  await instance.ok('stop', third.id, '--yes');
  expect(await instance.json('reopen')).toMatchObject({ name: third.name, conversation: before[2].conversation });
});
