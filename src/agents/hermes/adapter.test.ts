import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { replay } from '../../../tests/rig/agents/replay.ts';
import { testWith } from '../../../tests/rig/programs.ts';
import { Spool } from '../signals/spool.ts';
import { hermes } from './adapter.ts';
import { PLUGIN } from './plugin.ts';

const [WORKING, BLOCKED, READY] = ['⏳ Hermes', '⚠ Hermes', '✓ Hermes'].map((title) => ({ title }));
const hook = (event, fields = {}) => ({ hook: event, payload: { session_id: 'root', ...fields } });
const start = [READY, WORKING, hook('pre_llm_call')];
const end = (fields) => hook('on_session_end', fields);
const approval = hook('pre_approval_request', { session_id: null, command: 'rm -r build' });
const child = { session_id: 'child' };
const classic = hook('pre_llm_call');
const clarify = { kind: 'clarify', request_id: 'r', prompt: 'Which?' };
const limited = (retry_count) =>
  hook('api_request_error', {
    retry_count,
    max_retries: 3,
    retryable: true,
    reason: 'rate_limit',
    error: { message: 'Slow down' },
  });

test.each([
  ['a turn by titles alone', [READY, WORKING, READY], 'idle', null],
  ['a request by titles alone', [WORKING, BLOCKED], 'blocked', null],
  [
    'a turn',
    [...start, hook('post_llm_call', { assistant_response: 'Hi' }), end({ completed: true }), READY],
    'done',
    'Hi',
  ],
  ['a request', [...start, approval, BLOCKED], 'blocked (permission)', 'rm -r build'],
  ['an automatic approval', [...start, approval], 'working', null],
  [
    'a request with no title',
    [classic, hook('pre_approval_request', { surface: 'cli', command: 'rm x' })],
    'blocked (permission)',
    'rm x',
  ],
  ['a question', [classic, hook('on_human_input_request', clarify)], 'blocked (question)', 'Which?'],
  [
    'an answered question',
    [classic, hook('on_human_input_request', clarify), hook('on_human_input_resolved', clarify)],
    'working',
    null,
  ],
  ['a retry', [classic, limited(1)], 'working', null],
  ['the last retry', [classic, limited(2)], 'failed (quota)', 'Slow down'],
  ['a fallback', [classic, limited(2), hook('pre_api_request'), end({ completed: true })], 'done', null],
  ['an interrupt', [...start, end({ interrupted: true }), READY], 'idle (interrupted)', null],
  ['an error', [...start, end({ failed: true, turn_exit_reason: 'api_error' }), READY], 'failed (error)', 'api_error'],
  [
    "a subagent's end",
    [...start, hook('pre_llm_call', child), end({ ...child, completed: true }), READY],
    'idle',
    null,
  ],
])('%s', (_, steps, label, message) => {
  expect(replay(hermes, steps)).toMatchObject({ label, message });
});

testWith('python3')(
  'its plugin reports inside a pane, but not a background review, returns nothing, and registers nothing outside one',
  () => {
    const folder = mkdtempSync(join(tmpdir(), 'paddock-'));
    const spool = new Spool(folder, () => {});
    onTestFinished(() => {
      spool.close();
      rmSync(folder, { recursive: true });
    });
    const host = `
import types
hooks = {}
register(types.SimpleNamespace(register_hook=hooks.__setitem__))
calls = [("pre_llm_call", "root", "1"), ("on_session_end", "compressed", "1"), ("pre_api_request", "root", "review")]
print([hooks[event](session_id=session, turn_id=turn, completed=True, history=object()) for event, session, turn in calls if hooks])`;
    const run = (env) =>
      `${execFileSync('python3', ['-c', PLUGIN + host], { env: { PATH: process.env.PATH, ...env } })}`;

    expect(run({})).toBe('[]\n');
    expect(run({ PADDOCK_REPORTS: join(folder, 'missing') })).toBe('[None, None, None]\n');
    expect(run({ PADDOCK_REPORTS: folder })).toBe('[None, None, None]\n');
    const steps = [];
    spool.drain(({ event, payload }) => steps.push({ hook: event, payload }));
    expect(replay(hermes, steps)).toMatchObject({ label: 'done', conversation: { id: 'root' } });
  },
);
