import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkoutAt, holding } from './checkouts.ts';

test('a directory is in the innermost checkout that holds it, and in none that only starts like it', () => {
  const path = fc
    .array(fc.constantFrom('/a', '/ab', '/b'), { minLength: 1, maxLength: 4 })
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(fc.uniqueArray(path), path, (paths, directory) => {
      const checkouts = paths.map((path) => ({ path }));
      expect(checkoutAt({ repositories: { one: { checkouts } } }, directory)).toBe(holding(checkouts, directory));
    }),
  );
});
