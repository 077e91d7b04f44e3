import { expect } from 'vitest';
import { agentTest } from '../rig/agents/index.ts';
import { reboot } from '../rig/reboot.ts';
import { startAgent } from './scenarios.ts';

const test = agentTest('claude', 'codex');

test('agents that share a directory each return to their own conversation, with their own flags', async () => {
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
  const before = await instance.json('ls');

  await reboot(instance, 'shutdown');
  expect(await instance.json('restore', '--yes')).toMatchObject([
    { agent: 'claude', conversation: before[0].conversation, flags: nesting, error: null },
    { agent: 'claude', conversation: before[1].conversation, flags: ['--verbose'], error: null },
    { agent: 'codex', conversation: before[2].conversation, flags: ['--no-alt-screen'], error: null },
    { agent: null, error: null },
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
    ['@@run claude -p nested', 'again'],
    ['given as a flag', 'again'],
    ['third', 'again'],
  ]);

  await instance.ok('stop', third.id, '--yes');
  expect(await instance.json('reopen')).toMatchObject({ name: third.name, conversation: before[2].conversation });
});
