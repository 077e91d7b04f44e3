import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyChanges, EMPTY_STATE } from './state.ts';
import { checkMessage, checkState } from './untrusted-state.ts';

const SHOP = { id: 'a1', name: 'shop', path: '/shop', layout: null };

test('whatever a host sends, the state has every collection, and only workspaces that can be listed', () => {
  const record = fc.oneof(
    fc.jsonValue(),
    fc.record({ id: fc.constant('a1'), name: fc.jsonValue(), path: fc.string() }),
  );
  const change = fc.record({
    collection: fc.constantFrom('workspaces', 'panes', 'other'),
    id: fc.string(),
    value: record,
  });
  fc.assert(
    fc.property(fc.jsonValue(), fc.oneof(fc.jsonValue(), fc.array(change)), (first, changes) => {
      const state = applyChanges(checkState(first), checkMessage({ type: 'changes', changes }).changes);
      expect(Object.keys(state)).toEqual(Object.keys(EMPTY_STATE));
      expect(state.panes).toEqual({});
      for (const { name } of Object.values(state.workspaces)) expect(name).toBeTypeOf('string');
    }),
    { seed: 1 },
  );
});

test('a good record stays beside a malformed one, and goes when it turns malformed', () => {
  const state = checkState({ workspaces: { a1: SHOP, b2: { ...SHOP, id: 'b2', name: {} }, 'c/3': SHOP } });
  expect(state.workspaces).toEqual({ a1: SHOP });
  const { changes } = checkMessage({ type: 'changes', changes: [{ collection: 'workspaces', id: 'a1', value: 7 }] });
  expect(applyChanges(state, changes).workspaces).toEqual({});
});
