import { expect, test } from 'vitest';
import { EXIT_UNKNOWN, NO_ACTIVITY } from '../protocol/pane.ts';
import { longLabel, shortLabel, statusOf } from './status.ts';

test.each([
  [{}, 'running', 'running', 'quiet'],
  [{ state: 'idle', reason: 'interrupted' }, 'idle (interrupted)', 'idle', 'quiet'],
  [{ state: 'blocked', reason: 'permission' }, 'blocked (permission)', 'permission', 'attention'],
  [{ state: 'blocked' }, 'blocked', 'blocked', 'attention'],
  [{ state: 'failed', reason: 'error' }, 'failed (error)', 'failed', 'failure'],
  [{ state: 'failed', reason: 'quota' }, 'failed (quota)', 'quota', 'failure'],
  [{ state: 'working', paused: true }, 'paused', 'paused', 'quiet'],
  [{ exitCode: 137, killedForMemory: true }, 'killed for memory', 'killed for memory', 'failure'],
  [{ state: 'working', killedForMemory: true }, 'working', 'working', 'busy'],
  [{ exitCode: 0, paused: true }, 'exited 0', 'exited 0', 'quiet'],
  [{ exitCode: 3 }, 'exited 3', 'exited 3', 'failure'],
  [{ exitCode: EXIT_UNKNOWN }, 'lost', 'lost', 'failure'],
  [{ state: 'done', asleep: true }, 'asleep', 'asleep', 'quiet'],
  [{ exitCode: EXIT_UNKNOWN, restorable: true }, 'restorable', 'restorable', 'attention'],
])('%j reads %s', (fields, ...expected) => {
  const status = statusOf({ ...NO_ACTIVITY, exitCode: null, ...fields });
  expect([longLabel(status), shortLabel(status), status.tone]).toEqual(expected);
});
