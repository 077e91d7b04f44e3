import fc from 'fast-check';
import { expect, test } from 'vitest';
import { anchorAt, lineNow, linesOf } from './anchor.ts';

/** Every second line reads alike. */
const FILE = Array.from({ length: 40 }, (_, index) => (index % 2 ? '}' : `line ${index}`));

test('a line is found again after lines are added anywhere, even one that reads like many others', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 40 }), fc.nat(40), fc.nat(30), (line, at, count) => {
      const edited = FILE.toSpliced(at, 0, ...Array(count).fill('new'));
      expect(lineNow(edited, anchorAt(FILE, line, 1), line)).toBe(at < line ? line + count : line);
    }),
  );
});

test('a line that was rewritten or indented is found, and one that has gone with its neighbours is not', () => {
  const anchor = anchorAt(FILE, 11, 1);
  const moved = ['new', ...FILE];
  expect([
    lineNow(moved.with(11, 'rewritten'), anchor, 11),
    lineNow(linesOf(moved.map((text) => `\t${text}\r`).join('\n')), anchor, 11),
    lineNow(FILE.toSpliced(8, 5), anchor, 11),
  ]).toEqual([12, 12, null]);
});
