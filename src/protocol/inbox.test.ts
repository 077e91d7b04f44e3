import fc from 'fast-check';
import { expect, test } from 'vitest';
import { alertTitle, newsBetween } from './inbox.ts';

const item = {
  id: 'a-1',
  pane: 'a',
  kind: 'permission',
  since: '2026-01-01T00:00:00Z',
  where: { workspace: 'shop', branch: 'fix-login' },
  muted: false,
  snoozedUntil: null,
};

test('an item is news when it comes and when a snooze ends, and not when its text changes', () => {
  const inboxes = [{}, { text: 'more' }, { snoozedUntil: item.since }, {}, { muted: true }].map((change) => ({
    [item.id]: { ...item, ...change },
  }));
  const news = inboxes.map((inbox, at) => newsBetween(inboxes[at - 1] ?? {}, inbox).map(({ again }) => again));
  expect(news).toEqual([[false], [], [], [true], []]);
});

test('an alert says who needs what and where, and keeps a private pane’s title to itself', () => {
  const pane = { name: 'tansy', label: 'Fix the login' };
  expect(alertTitle(item, { panes: { a: pane } }, 'lab')).toBe(
    'Fix the login needs permission · shop · fix-login on lab',
  );
  expect(alertTitle(item, { panes: { a: { ...pane, private: true } } }, null)).toBe(
    'tansy needs permission · shop · fix-login',
  );
});

test('no label hides or reorders the rest of an alert', () => {
  const text = fc.string({ unit: fc.constantFrom(...'a 世😀\n\x1b\u202e'), maxLength: 200, size: 'max' });
  fc.assert(
    fc.property(text, (label) => {
      const title = alertTitle(item, { panes: { a: { label } } }, null);
      expect(title).toMatch(/^[^\p{Cc}\p{Cs}\u202e]{0,40} needs permission · shop · fix-login$/u);
    }),
    { seed: 1 },
  );
});
