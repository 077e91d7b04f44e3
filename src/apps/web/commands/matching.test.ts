import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matching } from './matching.ts';

test('a whole title leads, then its start, then its words, then the detail', () => {
  const choices = [
    { title: 'x', detail: 'close' },
    { title: 'To close' },
    { title: 'Close all' },
    { title: 'Close' },
    { title: 'y' },
  ];
  expect(matching(choices, ' CLOSE ').map(({ title }) => title)).toEqual(['Close', 'Close all', 'To close', 'x']);
});

test('any choice is found by its own title, and an empty query keeps the order', () => {
  fc.assert(
    fc.property(fc.array(fc.record({ title: fc.string({ minLength: 1 }) }), { minLength: 1 }), (choices) => {
      expect(matching(choices, choices[0].title)).toContain(choices[0]);
      expect(matching(choices, '')).toEqual(choices);
    }),
  );
});
