import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cut, cuts } from '../../tests/rig/pieces.ts';
import { createXterm, textOf, written } from '../../tests/rig/xterm.ts';
import { Engine } from './engine.ts';
import { plainText } from './format.ts';

const SIZE = { cols: 40, rows: 5 };
const PROMPT = '\r\x1b]133;A\x07$]133;\x1b]133;B\x1b\\';
const STEPS = [
  '\x1b[H\x1b[2J',
  '\x1b[2J',
  '\x1b[3J',
  '\x1b[H\x1b[J',
  '\x1b[?1049h\r\nover\r\n\x1b[?1049l',
  PROMPT,
  '\x1b[5H',
  '\x1b[1;3r',
  '\x1b[2;4r',
  '\x1b[r',
  '\x1b[S',
  '\x1b[2S',
  '\x1b[9S',
  '\rone\r\n',
  '\rtwo\r\nthree\r\nfour\r\n',
];

test('xterm.js and the engine keep the same history through erases, regions and prompt marks', async () => {
  const steps = fc.array(fc.constantFrom(...STEPS), { maxLength: 30, size: 'max' });
  await fc.assert(
    fc.asyncProperty(steps, cuts, async (chosen, places) => {
      const output = Buffer.from(chosen.join(''));
      const [engine, terminal] = [Engine.create(SIZE), createXterm(SIZE)];
      for (const piece of cut(output, places)) engine.write(piece);
      await written(terminal, output);
      expect(plainText(engine, { history: true })).toBe(textOf(terminal, { history: true }));
    }),
    { numRuns: 200 },
  );
});

test('a prompt mark that a snapshot cuts in two leaves no copy either', () => {
  const output = Buffer.from(`a\r\nb\r\nc\r\nd\r\n${PROMPT}\x1b[2J`);
  for (let at = 0; at < output.length; at++) {
    const engine = Engine.create(SIZE);
    engine.write(output.subarray(0, at));
    const twin = engine.copy({ history: true });
    twin.write(output.subarray(at));
    expect(twin.historyRows, `at byte ${at}`).toBe(0);
  }
});

test('a program that redraws its last screenful at each new height has each line once', () => {
  const lines = Array.from({ length: 60 }, (_, n) => `line ${n}`);
  const drawn = (shown) => Buffer.from(`${shown.join('\r\n')}\r\n\x1b[3A`);
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 5, max: 40 })), (heights) => {
      const engine = Engine.create(SIZE);
      engine.write(drawn(lines));
      for (const rows of heights) {
        engine.resize({ ...SIZE, rows });
        expect(engine.cursor.y).toBe(rows - 4);
        engine.write(Buffer.concat([Buffer.from('\x1b[H\x1b[J'), drawn(lines.slice(1 - rows))]));
      }
      expect(plainText(engine, { history: true })).toBe(lines.join('\n'));
    }),
    { numRuns: 30 },
  );
});

test.each([40, 30])('a full screen that grows, to %i columns, reports its size once', (cols) => {
  const engine = Engine.create(SIZE);
  engine.write(Buffer.from(`\x1b[?2048h${'line\r\n'.repeat(20)}`));
  const replies = [];
  engine.effects = { reply: (bytes) => replies.push(Buffer.from(bytes).toString()) };
  engine.resize({ cols, rows: 9 });
  expect(replies).toEqual([expect.stringContaining(`[48;9;${cols};`)]);
});
