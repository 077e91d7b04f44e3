import fc from 'fast-check';
import { expect, test } from 'vitest';
import { evenGrid, panesIn, sameShape } from './shape.ts';

test('an even grid holds each pane once, and keeps its shape at any scale but not in another order', () => {
  const pixels = fc.integer({ min: 300, max: 4000 });
  fc.assert(
    fc.property(fc.integer({ min: 2, max: 40 }), pixels, pixels, (count, width, height) => {
      const panes = Array.from({ length: count }, (_, index) => `pane-${index}`);
      const grid = evenGrid(panes, { width, height });
      expect(panesIn(grid)).toEqual(panes);
      expect(sameShape(grid, evenGrid(panes, { width: 2 * width, height: 2 * height }))).toBe(true);
      expect(sameShape(grid, evenGrid(panes.toReversed(), { width, height }))).toBe(false);
    }),
  );
});
