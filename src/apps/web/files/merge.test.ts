import fc from 'fast-check';
import { expect, test } from 'vitest';
import { keepMine, keepTheirs, merge } from './merge.ts';

const LINES = Array.from({ length: 40 }, (_, index) => `line ${index}`);
const base = LINES.join('\n');

test('changes to different lines are both kept, and only an overlap is settled', () => {
  const lines = fc.array(fc.stringMatching(/^[a-z]{0,5}$/), { maxLength: 3 });
  fc.assert(
    fc.property(fc.nat(15), fc.integer({ min: 20, max: 39 }), lines, lines, (early, late, first, second) => {
      const mine = LINES.toSpliced(early, 1, ...first).join('\n');
      const theirs = LINES.toSpliced(late, 1, ...second);
      const both = theirs.toSpliced(early, 1, ...first).join('\n');
      for (const settle of [keepMine, keepTheirs])
        expect(merge({ base, mine, theirs: theirs.join('\n') }, settle)).toBe(both);
    }),
  );
  const texts = { base: 'a\nb\nc\nd', mine: 'mine\nb\nc\nd', theirs: 'theirs\nb\nc\nend' };
  expect(merge(texts, keepMine)).toBe('mine\nb\nc\nend');
  expect(merge(texts, keepTheirs)).toBe('theirs\nb\nc\nend');
});
