import { expect, test, vi } from 'vitest';
import { Reading } from './reading.ts';

test('a change asked for during another follows it, and a double click is one change', async () => {
  const replies = [];
  const stage = vi.fn(() => new Promise((resolve) => replies.push(resolve)));
  const review = { stage, changes: async () => ({ files: [] }), comments: async () => [] };
  const attempts = [];
  const hostSession = { client: { api: { review } }, attempt: (work) => attempts.push(work()) };
  const reading = new Reading(hostSession, { checkout: '/project' }, false, 'uncommitted');

  for (const path of ['a', 'a', 'b']) reading.stage('stage', { path });
  for (const count of [1, 2]) {
    await expect.poll(() => replies.length).toBe(count);
    replies.at(-1)();
  }
  await Promise.all(attempts);
  expect(stage.mock.calls.map(([{ paths }]) => paths)).toEqual([['a'], ['b']]);
});
