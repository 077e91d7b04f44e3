import fc from 'fast-check';
import { expect, test } from 'vitest';
import { choosePlace, MIN_USEFUL } from './placement.ts';

function fill(width, height, panes) {
  const areas = [{ width, height, tabs: 1 }];
  for (let placed = 1; placed < panes; placed++) {
    const { area, direction } = choosePlace(areas);
    if (direction === 'within') {
      area.tabs++;
    } else {
      area[direction === 'right' ? 'width' : 'height'] /= 2;
      areas.push({ ...area, tabs: 1 });
    }
  }
  return areas;
}

test('no number of panes makes a sliver, and the tabs are spread evenly', () => {
  const pixels = fc.integer({ min: 200, max: 5000 });
  fc.assert(
    fc.property(pixels, pixels, fc.integer({ min: 1, max: 60 }), (width, height, panes) => {
      const areas = fill(width, height, panes);
      for (const area of areas) {
        expect(area.width).toBeGreaterThanOrEqual(Math.min(width, MIN_USEFUL.width));
        expect(area.height).toBeGreaterThanOrEqual(Math.min(height, MIN_USEFUL.height));
      }
      const tabs = areas.map((area) => area.tabs);
      expect(Math.max(...tabs) - Math.min(...tabs)).toBeLessThanOrEqual(1);
    }),
    { seed: 1 },
  );
});

test('a laptop puts two panes side by side, and four in a grid', () => {
  expect(fill(1160, 800, 2)).toEqual(Array(2).fill({ width: 580, height: 800, tabs: 1 }));
  expect(fill(1160, 800, 4)).toEqual(Array(4).fill({ width: 580, height: 400, tabs: 1 }));
});
