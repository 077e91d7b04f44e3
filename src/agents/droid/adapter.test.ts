import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { replay } from '../../../tests/rig/agents/replay.ts';
import { droid } from './adapter.ts';

const hook = (event, fields = {}) => ({ hook: event, payload: { session_id: 'root', ...fields } });
const start = [hook('SessionStart', { source: 'startup' }), hook('UserPromptSubmit')];
const notice = (type, fields = {}) => hook('Notification', { notification_type: type, ...fields });
const outcome = (reason) => ({ log: { type: 'agent_turn_outcome', turnId: '1', reason } });
const tool = { tool_name: 'Execute', tool_input: { command: 'touch made' } };
const asking = [...start, hook('PreToolUse', tool), notice('permission_prompt')];
const child = { session_id: 'child' };
const delegating = [
  ...start,
  hook('SessionStart', { ...child, calling_session_id: 'root' }),
  hook('UserPromptSubmit', child),
];

test.each([
  ['a start', start.slice(0, 1), 'idle'],
  ['a turn', [...start, hook('Stop'), outcome('completed')], 'done'],
  ['a reminder after a turn', [...start, hook('Stop'), notice('idle_prompt', { message: 'Waiting' })], 'done'],
  ['a request', asking, 'blocked (permission)'],
  ['an allowed request', [...asking, hook('PostToolUse', tool)], 'working'],
  ['a denied request', [...asking, outcome('permission_rejected')], 'idle (interrupted)'],
  ['a question', [...start, notice('elicitation_dialog')], 'blocked (question)'],
  [
    'an interrupt',
    [...start, notice('idle_prompt', { message: 'Agent stopped by user and is waiting for input' })],
    'idle (interrupted)',
  ],
  ['an error', [...start, outcome('error'), hook('Stop')], 'failed (error)'],
  ['a spent quota', [...start, outcome('model_usage_exhausted'), hook('Stop')], 'failed (quota)'],
  ['a failure that is logged late', [...start, hook('Stop'), outcome('model_provider_unreachable')], 'failed (error)'],
  ['an approved plan', [...start, outcome('spec_handoff')], 'working'],
  ['a compaction', [...start, hook('SessionStart', { source: 'compact' })], 'working'],
  ["a subagent's end", [...delegating, hook('Stop', child)], 'working'],
  ["a subagent's request", [...delegating, notice('permission_prompt', child)], 'blocked (permission)'],
  ['clearing', [...start, hook('Stop'), hook('SessionStart', { session_id: 'new', source: 'clear' })], 'idle'],
])('%s', (_, steps, label) => {
  expect(replay(droid, steps).label).toBe(label);
});

test.each([
  [['--settings', 'mine.json', '--cwd=x'], {}],
  [['--settings=mine.json', '--cwd=x'], {}],
  [['--cwd=x'], { FACTORY_RUNTIME_SETTINGS_PATH: 'mine.json' }],
])("the user's settings are kept, given as %j %j", (flags, env) => {
  const cwd = mkdtempSync(join(tmpdir(), 'paddock-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  writeFileSync(join(cwd, 'mine.json'), JSON.stringify({ model: 'mine', hooks: { Stop: ['theirs'] } }));
  const injection = droid.inject({ flags, env, cwd, folder: '/launch' });
  expect(injection.flags).toEqual(['--cwd=x', '--settings', '/launch/settings.json']);
  expect(JSON.parse(injection.files['settings.json'])).toMatchObject({
    model: 'mine',
    hooks: { Stop: ['theirs', { hooks: [{ command: expect.stringContaining('droid.Stop') }] }] },
  });
});
