import fc from 'fast-check';
import { expect, test } from 'vitest';
import { markdownPiecesOf, PIECE_LENGTH, piecesOf } from './pieces.ts';

const run = fc.tuple(fc.constantFrom('word ', '\n', '\n\n', '😀', 'x'), fc.nat(5000));

test('pieces are short, whole characters, and add up to the text', () => {
  fc.assert(
    fc.property(fc.array(run), (runs) => {
      const text = runs.map(([part, count]) => part.repeat(count)).join('');
      const pieces = piecesOf(text);
      expect(pieces.join('')).toBe(text);
      expect(pieces.every((piece) => piece.length <= PIECE_LENGTH && piece.isWellFormed())).toBe(true);
    }),
  );
});

test('a fenced block that is cut goes on as one, and what follows it does not', () => {
  const pieces = markdownPiecesOf(`\`\`\`ts\n${'let a;\n'.repeat(1500)}\`\`\`\n\n${'Prose.\n\n'.repeat(1500)}`);
  expect(pieces.map((piece) => piece.slice(0, 6))).toEqual(['```ts\n', '```ts\n', 'Prose.']);
});
