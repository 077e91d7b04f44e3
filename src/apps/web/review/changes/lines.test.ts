import { createTwoFilesPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDiff } from '../../../../protocol/diff.ts';
import { lineNow, linesAt, linesOf, rowsOf, sideOf, spotBetween } from './lines.ts';

const file = fc.array(fc.constantFrom('a', 'b', '', '}', '+x', '-y', '@@ z'), { maxLength: 40 });
const textOf = (lines, end = '\n') => lines.join('\n') + (lines.length > 0 ? end : '');
const diffOf = (before, after, end) =>
  linesOf(parseDiff(`diff --git a b\n${createTwoFilesPatch('a', 'b', textOf(before), textOf(after, end))}`)[0].hunks);

test('every line has its number in both files, and side by side each side keeps all its lines in order', () => {
  fc.assert(
    fc.property(file, file, fc.constantFrom('\n', ''), (before, after, end) => {
      const lines = diffOf(before, after, end);
      const rows = rowsOf(lines, true);
      for (const [column, side, whole] of [
        [0, 'old', before],
        [1, 'new', after],
      ]) {
        const own = lines.filter((line) => line[side]);
        expect(own.map(({ text }) => text)).toEqual(own.map((line) => whole[line[side] - 1]));
        expect(rows.map((row) => row[column]).filter((line) => line?.[side])).toEqual(own);
      }
      expect(new Set(rows.flat().filter(Boolean)).size).toBe(lines.length);
    }),
  );
});

test('a range is found again where it was chosen', () => {
  fc.assert(
    fc.property(file, file, fc.nat(), fc.nat(), (before, after, one, other) => {
      const lines = diffOf(before, after);
      const code = lines.filter((line) => line.old || line.new);
      fc.pre(code.length > 0);
      const from = code[one % code.length];
      const spot = spotBetween(lines, from, code[other % code.length], sideOf(from));
      expect(linesAt(lines, spot)).toContain(from);
    }),
  );
});

test('a brace is followed by the lines after it when others are added above', () => {
  const body = ['}', 'one', '}', 'two', '}', 'three', '}', 'four'];
  const [before, after] = [diffOf([], body), diffOf([], ['}', 'new', ...body])];
  expect(lineNow(before, before[3], after).new).toBe(5);
  expect(linesAt(after, { side: 'new', line: 2, quote: 'gone' })).toEqual([]);
});
