import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nextMarker, scanFor } from './marker.ts';

test('a marker is found in the read that completes it, however the output is cut', () => {
  const text = fc.string({ unit: fc.constantFrom('a', '\x1b', '界', '🙂', 'я', '─') });
  fc.assert(
    fc.property(text, text, fc.integer({ min: 1, max: 9 }), (before, after, size) => {
      const marker = nextMarker();
      const bytes = Buffer.from(before + marker + after);
      const scan = scanFor(marker);
      const reads = Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) => index);
      const hits = reads.filter((index) => scan(bytes.subarray(index * size, (index + 1) * size)));
      expect(hits).toEqual([Math.floor((Buffer.byteLength(before + marker) - 1) / size)]);
    }),
    { seed: 1 },
  );
});
