import fc from 'fast-check';
import { expect, test } from 'vitest';
import { widthOf } from '../chrome/line.ts';
import { fileRows, GUTTER_COLS, placeOf } from './rows.ts';

const FILE = { path: 'a.ts', viewed: false, content: 'text' };
const line = fc
  .tuple(fc.constantFrom('+', '-', ' '), fc.stringMatching(/^[a 世😀é]{0,90}$/u))
  .map((parts) => parts.join(''));

test('every character of a diff shows at any width, and a comment on a range comes under its last line', () => {
  fc.assert(
    fc.property(fc.array(line, { minLength: 1 }), fc.integer({ min: 40, max: 120 }), fc.nat(), (lines, cols, pick) => {
      const text = { parts: [{ header: [], hunks: [{ header: '@@', oldStart: 3, newStart: 7, lines }] }] };
      const code = fileRows(FILE, text, [], cols).filter(({ kind }) => kind === 'code');
      const parts = code.map(({ line, from, to }) => line.text.slice(from, to));
      expect(parts.join('')).toBe(lines.map((each) => each.slice(1)).join(''));
      expect(Math.max(...parts.map(widthOf))).toBeLessThanOrEqual(cols - GUTTER_COLS);

      const range = code[0].line.hunk.slice(pick % lines.length);
      const rows = fileRows(FILE, text, [{ ...placeOf(FILE, range), id: 'c', text: 'Why?' }], cols);
      const above = rows[rows.findIndex(({ kind }) => kind === 'comment') - 1];
      expect(above.line).toBe(range.findLast(({ sign }) => sign !== '-') ?? range.at(-1));
    }),
  );
});
