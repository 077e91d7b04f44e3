import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { replay } from '../../../tests/rig/agents/replay.ts';
import { antigravity } from './adapter.ts';

const hook = (event, fields = {}) => ({
  hook: event,
  payload: { conversationId: 'root', modelName: 'pro', ...fields },
});
const start = hook('PreInvocation', { invocationNum: 0 });
const stop = (terminationReason, fields = {}) => hook('Stop', { fullyIdle: true, terminationReason, ...fields });
const question = hook('PreToolUse', { toolCall: { name: 'ask_question', args: {} } });
const child = { conversationId: 'child' };

test.each([
  ['nothing', [], 'unknown'],
  ['a turn', [start, hook('PreInvocation', { invocationNum: 1 }), stop('NO_TOOL_CALL')], 'done'],
  ['a turn that a tool ends', [start, stop('TERMINAL_STEP_TYPE')], 'done'],
  ['an error beside background work', [start, stop('ERROR', { fullyIdle: false })], 'failed (error)'],
  ['background work', [start, stop('NO_TOOL_CALL', { fullyIdle: false })], 'working'],
  ["a subagent's end", [start, hook('PreInvocation', child), stop('NO_TOOL_CALL', child)], 'working'],
  ['a question', [start, question], 'blocked (question)'],
  ['an answered question', [start, question, hook('PostToolUse')], 'working'],
  ['a cancelled turn', [start, stop('USER_CANCELED')], 'idle (interrupted)'],
  ['an error', [start, stop('ERROR', { error: 'bad request' })], 'failed (error)'],
  ['a spent quota', [start, stop('ERROR', { error: 'RESOURCE_EXHAUSTED' })], 'failed (quota)'],
  ['a limit on steps', [start, stop('MAX_INVOCATIONS')], 'failed (error)'],
  ['a new conversation', [start, stop('NO_TOOL_CALL'), hook('PreInvocation', { conversationId: 'new' })], 'working'],
])('%s', (_, steps, label) => {
  expect(replay(antigravity, steps).label).toBe(label);
});

test('outside a pane its hooks succeed, and print only what decides nothing', () => {
  const files = antigravity.integration.files({ env: { HOME: '/home/dev' }, folder: '/unused' });
  const { paddock } = JSON.parse(files['/home/dev/.gemini/config/plugins/paddock/hooks.json']);
  const printed = Object.entries(paddock).map(([event, [entry]]) => {
    const { command } = entry.hooks?.[0] ?? entry;
    return [event, `${execFileSync('/bin/sh', ['-c', command], { env: { PATH: '/usr/bin:/bin' }, input: '{}' })}`];
  });
  expect(Object.fromEntries(printed)).toEqual({
    PreInvocation: '{}\n',
    PreToolUse: '{"decision":"ask"}\n',
    PostToolUse: '{}\n',
    Stop: '{}\n',
  });
});
