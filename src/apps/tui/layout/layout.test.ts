import fc from 'fast-check';
import { expect, test } from 'vitest';
import { wideLayout } from './layout/rect.ts';

test('the wide layout covers each cell once, and the dock shows the selected worker', () => {
  const size = fc.record({ cols: fc.integer({ min: 120, max: 260 }), rows: fc.integer({ min: 32, max: 80 }) });
  fc.assert(
    fc.property(size, fc.integer({ min: 1, max: 40 }), fc.nat(), fc.boolean(), (size, count, pick, alone) => {
      const selected = pick % count;
      const { dock, tiles, overflow, ...rest } = wideLayout(size, { count, selected, alone });
      const rects = [...Object.values(rest), ...tiles.flatMap(({ title, body }) => [title, body]), overflow];
      const cells = new Uint8Array(size.cols * size.rows);
      for (const { left, top, cols, rows } of rects.filter(Boolean))
        for (let y = top; y < top + rows; y++) for (let x = left; x < left + cols; x++) cells[y * size.cols + x]++;
      expect(cells.every((times) => times === 1)).toBe(true);
      expect(tiles.map(({ index }) => index)).toContain(selected);
      expect(tiles.every(({ index, body }) => index < count && body.rows >= 5)).toBe(true);
      expect(overflow !== null).toBe(tiles.length < count);
    }),
  );
});
