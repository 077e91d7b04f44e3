import { expect, test } from 'vitest';
import { EXIT_UNKNOWN, NO_ACTIVITY } from '../../../protocol/pane.ts';
import { statusOf } from './status.ts';

const pane = (fields) => ({ ...NO_ACTIVITY, exitCode: null, ...fields });

test.each([
  [{}, undefined],
  [{ state: 'idle', reason: 'interrupted' }, undefined],
  [{ state: 'unknown' }, 'unknown'],
  [{ state: 'blocked', reason: 'permission' }, 'permission'],
  [{ state: 'blocked' }, 'blocked'],
  [{ state: 'failed', reason: 'error' }, 'failed'],
  [{ state: 'failed', reason: 'quota' }, 'quota'],
  [{ state: 'working', paused: true }, 'paused'],
  [{ exitCode: 137, killedForMemory: true }, 'killed for memory'],
  [{ state: 'working', killedForMemory: true }, 'working'],
  [{ exitCode: 0 }, 'exit 0'],
  [{ exitCode: EXIT_UNKNOWN }, 'exited'],
])('%j reads %s', (fields, label) => {
  expect(statusOf(pane(fields))?.label).toBe(label);
});
