import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bestMatches } from './fuzzy.ts';

test('a name beats a folder, a run beats scattered letters, and a short path beats a long one', () => {
  const paths = ['panes/index.ts', 'src/deep/down/pane.ts', 'src/pane.ts', 'docs/p-a-n-e.md', 'readme.md'];
  const found = bestMatches(paths, 'Pane', 9).map((index) => paths[index]);
  expect(found.slice(0, 2)).toEqual(['src/pane.ts', 'src/deep/down/pane.ts']);
  expect(found).toHaveLength(4);
});

test('exactly the paths that hold the letters in order are found, and fewer are the best of those', () => {
  fc.assert(
    fc.property(fc.array(fc.stringMatching(/^[abc/.]{1,10}$/)), fc.stringMatching(/^[abc]{1,3}$/), (paths, query) => {
      const all = bestMatches(paths, query, 1000);
      const holds = new RegExp([...query].join('.*'));
      expect(all.toSorted()).toEqual([...paths.keys()].filter((index) => holds.test(paths[index])).toSorted());
      expect(bestMatches(paths, query, 3)).toEqual(all.slice(0, 3));
    }),
  );
});
