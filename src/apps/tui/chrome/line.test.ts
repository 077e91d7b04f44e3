import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Engine } from '../../../terminal/engine.ts';
import { draw, fitted, lineWidth, widthOf, wrap } from './line.ts';

const PIECES = [
  'a',
  'word',
  ' ',
  '한',
  '😀',
  'e\u0301',
  '❤\ufe0f',
  '👩\u200d💻',
  '\x1b[2J',
  '\x1b]52;c;eA==\x07',
  '\x9b',
  '\u202e',
];
const text = fc.array(fc.constantFrom(...PIECES), { maxLength: 30 }).map((pieces) => pieces.join(''));

test('any text fills its cells exactly as the engine counts them, and does nothing else', () => {
  const engine = Engine.create({ cols: 80, rows: 3 });
  fc.assert(
    fc.property(fc.array(text, { maxLength: 3 }), fc.integer({ min: 1, max: 60 }), (texts, cols) => {
      const line = fitted(
        texts.map((each) => [each, 'dim']),
        cols,
      );
      expect(lineWidth(line)).toBe(cols);
      expect(draw(line, 0, 0).replace(/\x1b\[[\d;]*[HXGm]/g, '')).not.toMatch(/[\p{Cc}\u202e]/u);
      engine.write(Buffer.from(`\x1b[H\x1b[2J|${line.map(([each]) => each).join('')}`));
      expect(engine.cursor).toMatchObject({ x: cols + 1, y: 0 });
    }),
  );
});

test('wrapping keeps every visible character, in rows that fit', () => {
  const visible = (all) => all.replace(/[\s\p{Cc}\u202e]/gu, '');
  fc.assert(
    fc.property(text, fc.integer({ min: 2, max: 30 }), (all, cols) => {
      const rows = wrap(all, cols);
      expect(Math.max(...rows.map(widthOf))).toBeLessThanOrEqual(cols);
      expect(visible(rows.join(''))).toBe(visible(all));
    }),
  );
});
