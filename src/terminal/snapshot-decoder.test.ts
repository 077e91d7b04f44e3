import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createXterm, textOf, written } from '../../tests/rig/xterm.ts';
import { Engine, SCROLLBACK_LINES } from './engine.ts';
import { plainText } from './format.ts';
import { FrozenHistory } from './frozen-history.ts';
import { repaint } from './repaint.ts';
import { RowPainter } from './row-painter.ts';

const SIZE = { cols: 120, rows: 8 };

const numbered = (count, from = 0) => Array.from({ length: count }, (_, line) => `line ${from + line}`);
const printed = (lines) => Buffer.from(`${lines.join('\r\n')}\r\n`);
const history = (engine) => plainText(engine, { history: true });

const OUTPUTS = [
  '\x1b[3J',
  '\x1b[H\x1b[2J',
  '\x1bc',
  '\x1b[?1049h',
  '\x1b[?1049l',
  '\x1b[?1049l\x1b[3J',
  '\x1b[1;4r\x1b[9S\x1b[r',
  '\x1b[H\x1b[3T',
  '\x1b[3',
  '1mred',
  '\x1b]4;1;#123456\x07\x1b]11;#654321\x07',
  '\x1b[5n\x1b[14t\x1b[?996n',
  '世界',
];
const step = fc.oneof(
  fc.record({ output: fc.constantFrom(...OUTPUTS) }),
  fc.record({ lines: fc.integer({ min: 1, max: 800 }) }),
  fc.constant({ compact: true }),
  fc.constantFrom({ read: true }, { size: { cols: 90, rows: 12 } }, { size: SIZE }, { compact: true }),
);

test('compacting changes nothing that can be seen or is answered, whatever follows it', () => {
  fc.assert(
    fc.property(fc.array(step, { maxLength: 12, size: 'max' }), (steps) => {
      const [packed, plain] = [true, false].map((compacts) => {
        const engine = Engine.create(SIZE);
        const seen = [];
        engine.effects = { reply: (bytes) => seen.push(`${bytes}`), titleChanged() {} };
        let count = 0;
        for (const { output, lines, compact, read, size } of [{ lines: 1200 }, { compact: true }, ...steps]) {
          if (output) engine.write(Buffer.from(output));
          if (lines) engine.write(printed(numbered(lines, 1000 * count++)));
          if (compact && compacts) engine.compact();
          if (read) seen.push(history(engine));
          if (size) engine.resize(size);
        }
        return [...seen, repaint(engine).toString()].join('\0');
      });
      expect(packed).toBe(plain);
    }),
    { numRuns: 40 },
  );
});

test.each([0, 700, 9900, 12_000])('a full history stays small, and whole after %i more lines', (more) => {
  const engine = Engine.create(SIZE);
  const lines = numbered(11_000 + more);
  engine.write(printed(lines.slice(0, 11_000)));
  const before = engine.compact().byteLength;
  plainText(engine, { history: false });
  repaint(engine, 0);
  expect(engine.wasm.bytes.length).toBeLessThan(before / 4);
  if (more > 0) engine.write(printed(lines.slice(11_000)));
  const kept = history(engine).split('\n');
  expect(kept.length).toBeGreaterThan(SCROLLBACK_LINES);
  expect(kept).toEqual(lines.slice(-kept.length));
});

test('however often it is packed, a history and its snapshots have the last 10,000 lines without a gap', () => {
  const counts = fc.array(fc.integer({ min: 1, max: 3000 }), { minLength: 4, maxLength: 12 });
  fc.assert(
    fc.property(counts, fc.constantFrom(60, 120, 250), fc.boolean(), (counts, cols, endsOnAlternate) => {
      const engine = Engine.create({ cols, rows: 8 });
      let total = 0;
      for (const count of [9000, ...counts]) {
        if (total > 0) engine.compact();
        engine.write(printed(numbered(count, total)));
        total += count;
      }
      if (endsOnAlternate) engine.write(Buffer.from('\x1b[?1049h'));
      const pieces = [];
      engine.snapshot((piece) => pieces.push(Buffer.from(piece)));
      for (const each of [Engine.restore(Buffer.concat(pieces), 'unpacked'), engine]) {
        const kept = history(each).split('\n');
        expect(kept.length).toBeGreaterThanOrEqual(Math.min(total, SCROLLBACK_LINES));
        expect(kept.join()).toBe(numbered(kept.length, total - kept.length).join());
      }
    }),
    { numRuns: 10 },
  );
});

test.each(['h', 'l'])(
  'a program that asks for 132 or 80 columns (%s) keeps its width and its packed history',
  (set) => {
    const engine = Engine.create(SIZE);
    engine.write(printed(numbered(3000)));
    engine.compact();
    engine.write(Buffer.from(`\x1b[?40h\x1b[?3${set}`));
    engine.write(Buffer.from('x'.repeat(SIZE.cols + 1)));
    expect(engine.cursor).toMatchObject({ x: 1, y: 1 });
    expect(history(engine).split('\n').slice(0, 2900)).toEqual(numbered(2900));
    expect(new FrozenHistory(engine).lines.at(-2)).toMatchObject({ text: 'x'.repeat(SIZE.cols), wraps: true });
  },
);

test('a view that was painted before compacting gets what changed on either side of it', async () => {
  const [engine, terminal] = [Engine.create(SIZE), createXterm(SIZE)];
  const painter = new RowPainter(engine, { ...SIZE, left: 0, top: 0, cursor: true });
  for (const line of numbered(4)) {
    engine.write(printed([`${line} before`]));
    if (line === 'line 2') engine.compact();
    engine.write(printed([`${line} after`]));
    await written(terminal, painter.paint());
    expect(textOf(terminal, { history: false })).toBe(plainText(engine, { history: false }));
  }
});
