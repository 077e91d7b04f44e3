import { expect, test } from 'vitest';
import { unenforcedLimits } from './words.ts';

test.each([
  [null, null],
  [{ memory: true, pids: true }, null],
  [{ memory: false, pids: true }, 'The limit on memory is not enforced on this host.'],
  [{ memory: false, pids: false }, 'The limits on memory and processes are not enforced on this host.'],
])('limits %j are told as %j', (enforced, told) => {
  expect(unenforcedLimits(enforced)).toBe(told);
});
