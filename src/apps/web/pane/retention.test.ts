import fc from 'fast-check';
import { expect, test } from 'vitest';
import { KEPT, retain } from './retention.ts';

test('hidden terminals stay within the limits, and the latest is kept if it fits', () => {
  fc.assert(
    fc.property(
      fc.array(fc.integer({ min: 1, max: 12_000_000 }), { minLength: 1, maxLength: 100, size: 'max' }),
      (sizes) => {
        const fates = retain(sizes);
        const live = sizes.filter((_, index) => fates[index] === 'everything');
        expect(live.reduce((sum, cells) => sum + cells, 0)).toBeLessThanOrEqual(KEPT.cells);
        expect(live.length).toBeLessThanOrEqual(KEPT.live);
        expect(fates.filter((fate) => fate !== 'nothing')).toHaveLength(Math.min(sizes.length, KEPT.screens));
        expect(fates[0] === 'everything').toBe(sizes[0] <= KEPT.cells);
      },
    ),
  );
});
