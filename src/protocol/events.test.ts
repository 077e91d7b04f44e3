import fc from 'fast-check';
import { expect, test } from 'vitest';
import { eventsBetween } from './events.ts';
import { applyChanges, EMPTY_STATE } from './state.ts';

const records = fc.dictionary(fc.constantFrom('a', 'b', 'c'), fc.record({ n: fc.nat(2) }));
const state = fc.record({ panes: records, mail: records }).map((some) => ({ ...EMPTY_STATE, ...some }));

test('the events between two states turn one into the other, and a copy gives none', () => {
  fc.assert(
    fc.property(state, state, (before, after) => {
      const events = [...eventsBetween(before, after, 'now')];
      expect(applyChanges(before, events)).toEqual(after);
      for (const { type, collection, id } of events) expect(type === 'added').toBe(!(id in before[collection]));
      expect([...eventsBetween(after, structuredClone(after), 'now')]).toEqual([]);
    }),
  );
});
