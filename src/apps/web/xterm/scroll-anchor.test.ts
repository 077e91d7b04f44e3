import headless from '@xterm/headless';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { anchorOf, rowOf } from './scroll-anchor.ts';

async function terminalWith(lines, cols) {
  const terminal = new headless.Terminal({ allowProposedApi: true, cols, rows: 5, scrollback: 10_000 });
  await new Promise((resolve) => terminal.write(lines.join('\r\n'), resolve));
  return terminal;
}

const numbered = (from, to) => Array.from({ length: to - from }, (_, index) => `line ${from + index}`);

test('the same line is found at another width, with history lost above it and output added below', async () => {
  const cols = fc.integer({ min: 12, max: 60 });
  const tails = fc.array(fc.string({ unit: fc.constantFrom('a', ' ', '世'), maxLength: 90, size: 'max' }), {
    minLength: 30,
    maxLength: 30,
  });
  await fc.assert(
    fc.asyncProperty(
      tails,
      cols,
      cols,
      fc.nat(20),
      fc.nat(20),
      fc.nat(40),
      async (tails, from, to, top, lost, added) => {
        const lines = tails.map((tail, index) => `<${index}>${tail}`);
        const startOf = ({ buffer }) =>
          Array.from({ length: buffer.active.length }).findIndex((_, row) =>
            buffer.active.getLine(row).translateToString().startsWith(`<${top}>`),
          );
        const before = await terminalWith(lines, from);
        before.scrollToLine(startOf(before));
        const after = await terminalWith([...lines.slice(lost), ...numbered(0, added)], to);

        const row = rowOf(anchorOf(before.buffer.active, from), after.buffer.active, to);
        expect(row).toBe(lost > top ? 0 : startOf(after));
      },
    ),
    { seed: 1, numRuns: 60 },
  );
});

test('among repeated lines, the one as far from the end is chosen', async () => {
  const terminal = await terminalWith(Array(100).fill('again'), 20);
  terminal.scrollToLine(40);
  expect(rowOf(anchorOf(terminal.buffer.active, 20), terminal.buffer.active, 20)).toBe(40);
});

test('a view that follows the output has no place', async () => {
  expect(anchorOf((await terminalWith(numbered(0, 50), 20)).buffer.active, 20)).toBeNull();
});
