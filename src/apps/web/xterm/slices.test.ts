import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SLICE_BYTES, slicesOf } from './slices.ts';

test('slices are small, hold the replay byte for byte, and open a frame in the first and close it in the last', () => {
  fc.assert(
    fc.property(fc.stringMatching(/^[a-z世]{10,40}$/), fc.integer({ min: 0, max: 6000 }), (line, count) => {
      const replay = `\x1bc${`${line}\r\n`.repeat(count)}\x1b[3`;
      const slices = slicesOf(Buffer.from(replay)).map((slice) => Buffer.from(slice));
      expect(
        Buffer.concat(slices)
          .toString()
          .replace(/(?<=\n)\x1b\[\?2026[hl]/g, '') === replay,
      ).toBe(true);
      expect(Math.max(...slices.map(({ length }) => length))).toBeLessThan(SLICE_BYTES + 200);
      const sliced = slices.length > 1;
      expect([slices[0].includes('2026h'), slices.at(-1).includes('2026l')]).toEqual([sliced, sliced]);
    }),
    { numRuns: 40 },
  );
});
