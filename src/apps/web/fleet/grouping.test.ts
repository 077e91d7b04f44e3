import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AGENT_STATES } from '../../../protocol/pane.ts';
import { arrange, GROUPINGS, groupOf } from './grouping.ts';

const now = Date.parse('2030-01-01T12:00:00Z');
const rules = [
  { name: 'Stuck reviews', pane: 'review-*', state: 'blocked' },
  { name: 'Work', directory: '~/work (old)/*' },
];
const context = { rules, now, agentName: ({ agent }) => agent };
const pane = (fields) => ({
  name: 'ada',
  agent: 'claude',
  state: 'idle',
  cwd: '/srv',
  createdAt: '2030-01-01T00:00:00Z',
  stateSince: null,
  ...fields,
});

test.each([
  ['workspace', { owner: 'shop', cwd: '/tasks/0ddf0d/files' }, 'shop'],
  ['workspace', { owner: 'shop', host: 'build' }, 'shop on build'],
  ['rules', { name: 'review-1', state: 'blocked', cwd: '/home/me/work (old)/api' }, 'Stuck reviews'],
  ['rules', { name: 'review-1', cwd: '/home/me/work (old)/api' }, 'Work'],
  ['rules', { name: 'a-review-1', state: 'blocked' }, 'Others'],
  ['activity', { stateSince: '2030-01-01T11:30:00Z' }, 'In the last hour'],
  ['activity', { state: 'working' }, 'In the last 5 minutes'],
  ['activity', {}, 'Earlier'],
  ['state', { state: 'blocked', paused: true, exitCode: null }, 'Paused'],
])('by %s, %j is in %s', (by, fields, title) => {
  expect(groupOf(pane(fields), by, context).title).toBe(title);
});

test('whatever changes, each pane has one tile, and those that stay keep their group and order', () => {
  const record = fc.record({
    id: fc.constantFrom(...'abcdefgh'),
    state: fc.constantFrom(...AGENT_STATES),
    cwd: fc.constantFrom('/a', '/b'),
  });
  const panes = fc.uniqueArray(record.map(pane), { selector: ({ id }) => id });
  fc.assert(
    fc.property(panes, panes, fc.constantFrom(...Object.keys(GROUPINGS)), (earlier, later, by) => {
      const before = arrange([], earlier, by, context);
      const after = arrange(before, later, by, context);
      expect(after.map(({ pane }) => pane).sort()).toEqual(later.map(({ id }) => id).sort());
      const among = (others) => (place) => others.some(({ pane }) => pane === place.pane);
      expect(after.filter(among(before))).toEqual(before.filter(among(after)));
    }),
  );
});
