import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { quote } from 'shlex';
import { expect, test } from 'vitest';
import { inboxOrder } from '../../protocol/inbox.ts';
import { learn, recall } from './known.ts';
import { throughAnyShell } from './ssh/master.ts';

const item = { id: 'a-1', pane: 'a', kind: 'done', text: '', since: '2026-01-01T00:00:00Z', options: [], answers: [] };
const value = fc.oneof(
  fc.jsonValue(),
  fc.constant(item),
  fc.jsonValue().map((since) => ({ ...item, since })),
);
const id = fc.oneof(fc.string(), fc.constantFrom('a-1', 'b', '__proto__'));
const change = fc.record({ collection: fc.constantFrom('inbox', 'panes', 'settings', '__proto__'), id, value });
const message = fc.oneof(
  fc.record({
    type: fc.constant('changes'),
    changes: fc.oneof(fc.array(fc.oneof(change, fc.jsonValue())), fc.jsonValue()),
  }),
  fc.record({
    type: fc.constant('state'),
    state: fc.oneof(fc.record({ inbox: fc.dictionary(id, value) }), fc.jsonValue()),
  }),
);

test('whatever another host sends, what is kept of it can be listed', () => {
  fc.assert(
    fc.property(fc.array(message), (messages) => {
      const known = messages.reduce(learn, recall(undefined));
      expect([Object.keys(known), known.panes]).toEqual([['panes', 'workspaces', 'inbox'], {}]);
      for (const kept of inboxOrder(Object.values(known.inbox)))
        expect(kept).toEqual({ ...item, since: expect.any(String), where: null });
    }),
    { seed: 1 },
  );
});

test('what 0.1.0 stored opens, and its panes are labelled with their names', () => {
  const pane = {
    id: 'a',
    name: 'tansy',
    cwd: '/',
    title: '',
    command: [],
    cols: 80,
    rows: 24,
    state: null,
    exitCode: null,
    createdAt: item.since,
  };
  expect(recall({ panes: { a: pane }, workspaces: {}, inbox: { 'a-1': item } })).toEqual({
    panes: { a: { ...pane, label: 'tansy', task: null } },
    workspaces: {},
    inbox: { 'a-1': { ...item, where: null } },
  });
});

test('a script reaches sh unchanged, in words that every shell quotes alike', () => {
  const text = fc.string({ unit: fc.constantFrom(...`a1 '"\\$\`%!\n\t-é世`), minLength: 1 });
  fc.assert(
    fc.property(text, (word) => {
      const command = throughAnyShell(`printf %s ${quote(word)}`);
      expect(command).not.toMatch(/[\n!]|\\[^0-7]/);
      expect(`${execFileSync('sh', ['-c', command])}`).toBe(word);
    }),
    { numRuns: 30 },
  );
});
