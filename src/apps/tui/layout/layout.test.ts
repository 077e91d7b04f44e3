import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dockPreset, SLOTS } from './dock.ts';
import { regionsOf } from './regions.ts';
import { arrange, fits, keeping, leavesOf, neighbour, withBorderAt, withSplit } from './splits.ts';

const size = fc.record({ cols: fc.integer({ min: 120, max: 260 }), rows: fc.integer({ min: 32, max: 80 }) });

function coversOnce(size, { list, summary, status }, { cells, borders }) {
  const dividers = borders.filter(({ split }) => split.direction === 'right');
  const rects = [list?.rect, list?.divider, summary, status, ...[...cells, ...dividers].map(({ rect }) => rect)];
  const times = new Uint8Array(size.cols * size.rows);
  for (const { left, top, cols, rows } of rects.filter(Boolean))
    for (let y = top; y < top + rows; y++) for (let x = left; x < left + cols; x++) times[y * size.cols + x]++;
  return times.every((count) => count === 1);
}

test('the dock covers each cell once, and gives the selected worker most of its height', () => {
  fc.assert(
    fc.property(size, fc.integer({ min: 1, max: 40 }), fc.option(fc.nat()), (size, count, pick) => {
      const workers = Array.from({ length: count }, (_, index) => `worker ${index}`);
      const selected = pick === null ? undefined : workers[pick % count];
      const regions = regionsOf(size, { list: false, group: 'dock' });
      const arranged = arrange(dockPreset('main', workers, selected, regions.panes), regions.panes);
      const shown = arranged.cells.filter(({ leaf }) => workers.includes(leaf));
      expect(coversOnce(size, regions, arranged)).toBe(true);
      expect(arranged.cells.some(({ leaf }) => leaf === SLOTS.more)).toBe(shown.length < count);
      if (selected) expect(shown.find(({ leaf }) => leaf === selected).rect.rows).toBeGreaterThan(20);
      else expect(shown.every(({ rect }) => rect.rows >= 6)).toBe(true);
    }),
  );
});

const step = fc.tuple(fc.constantFrom('right', 'down', 'close', 'drag'), fc.nat(), fc.integer({ min: -20, max: 300 }));

test('after any splits, closings and drags, each cell is covered once, each pane has room and a neighbour', () => {
  fc.assert(
    fc.property(size, fc.array(step), (size, steps) => {
      const regions = regionsOf(size, { list: true, group: undefined });
      let tree = 'first';
      for (const [index, [what, pick, position]] of steps.entries()) {
        const { cells, borders } = arrange(tree, regions.panes);
        const [{ leaf }, border] = [cells[pick % cells.length], borders[pick % borders.length]];
        if (what === 'close') tree = keeping(tree, (other) => other !== leaf) ?? tree;
        else if (what === 'drag') tree = border ? withBorderAt(tree, border, position) : tree;
        else if (fits(arrange(withSplit(tree, leaf, what, ''), regions.panes)))
          tree = withSplit(tree, leaf, what, `${index}`);
      }
      const arranged = arrange(tree, regions.panes);
      expect([coversOnce(size, regions, arranged), fits(arranged)]).toEqual([true, true]);
      const isAlone = leavesOf(tree).length === 1;
      for (const leaf of leavesOf(tree))
        expect(['left', 'right', 'up', 'down'].some((side) => neighbour(arranged, leaf, side))).toBe(!isAlone);
    }),
  );
});
