import { expect, test } from 'vitest';
import { replay } from '../../../tests/rig/agents/replay.ts';
import { grok } from './adapter.ts';

const update = (sessionUpdate, fields = {}) => ({ log: { params: { update: { sessionUpdate, ...fields } } } });
const start = [{ title: '⠋ - Responding - grok' }, update('user_message_chunk')];
const call = (command) => update('tool_call', { toolCallId: command, title: 'run', rawInput: { command } });
const end = (reason) => update('turn_completed', { stop_reason: reason });
const spawned = update('subagent_spawned', { subagent_id: 'child' });
const finished = (wakes) => update('subagent_finished', { subagent_id: 'child', will_wake: wakes });
const BLOCKED = { title: '⚠ Action Required - ⠋ - grok' };

test.each([
  ['a tool that needs no approval', [...start, call('ls')], 'working', null],
  ['a request', [...start, call('rm a'), BLOCKED], 'blocked (permission)', 'rm a'],
  ['one of two calls', [...start, call('ls'), call('rm a'), BLOCKED], 'blocked', null],
  ["a request that may be a subagent's", [...start, spawned, call('ls'), BLOCKED], 'blocked', null],
  ['a failure that the title hides', [...start, end('rate_limit')], 'failed (quota)', null],
  ['a subagent that will wake its root', [...start, spawned, end('end_turn'), finished(true)], 'working', null],
  ['a subagent that will not', [...start, spawned, end('end_turn'), finished(false)], 'done', null],
  ['a subagent that ends first', [...start, spawned, finished(false)], 'working', null],
])('%s', (_, steps, label, message) => {
  expect(replay(grok, steps)).toMatchObject({ label, message });
});
