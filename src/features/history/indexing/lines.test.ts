import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { withFile } from './disk.ts';
import { clipStrings, lineAt, linesOf } from './lines.ts';

const awkward = fc.string({
  unit: fc.constantFrom('a', '"', '\\', '\n', '\x01', 'é', '世', '😀'),
  maxLength: 200,
  size: 'max',
});

test('a clipped line is JSON whose strings keep their start and their end', () => {
  fc.assert(
    fc.property(fc.array(awkward), (strings) => {
      const clipped = JSON.parse(clipStrings(Buffer.from(JSON.stringify(strings)), 128).toString());
      expect(clipped).toHaveLength(strings.length);
      for (const [index, whole] of strings.entries()) {
        const [start, end = ''] = clipped[index].split('\n[…]\n');
        expect(whole.startsWith(start) && whole.endsWith(end)).toBe(true);
        expect(Buffer.byteLength(JSON.stringify(clipped[index]))).toBeLessThan(140);
      }
    }),
  );
});

test('gives every whole record and its place, whatever the size of a read and wherever the file is cut', () => {
  const folder = mkdtempSync(join(tmpdir(), 'paddock-lines-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  fc.assert(
    fc.property(
      fc.array(fc.record({ text: awkward })),
      fc.nat(),
      fc.integer({ min: 1, max: 300 }),
      (records, cut, chunk) => {
        const lines = records.map((record) => `${JSON.stringify(record)}\n`);
        const bytes = Buffer.from(lines.join(''));
        const length = cut % (bytes.length + 1);
        writeFileSync(join(folder, 'log'), bytes.subarray(0, length));
        const whole = records.filter((_, index) => Buffer.byteLength(lines.slice(0, index + 1).join('')) - 1 <= length);
        withFile(join(folder, 'log'), (fd) => {
          const found = [...linesOf(fd, 0, chunk)];
          expect(found.map(({ record }) => record)).toEqual(whole);
          expect(found.map(({ position, size }) => lineAt(fd, position, size))).toEqual(whole);
        });
      },
    ),
  );
});
