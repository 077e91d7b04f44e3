import fc from 'fast-check';
import { expect, test } from 'vitest';
import { onlyPainting } from './painted.ts';

const PAINTING = [
  'text',
  '世界',
  '\x1b[3;4H',
  '\x1b[0;38;2;1;2;3;4:3m',
  '\x1b[9X',
  '\x1b7',
  '\x1b[?2026h',
  '\x1b[?25l',
  '\x1b[5 q',
  '\x1b]8;;https://example.com\x1b\\',
];
const OTHER = [
  '\x1b]52;c;aGk=\x07',
  '\x1b]0;title\x1b\\',
  '\x1b[6n',
  '\x1b[?1049l',
  '\x1b[>4;2m',
  '\x1bc',
  '\x1bP$qm\x1b\\',
  '\x1b_Gi=1\x1b\\',
  '\x1b(0',
  '\x9b2J',
  '\x9d0;x\x9c',
  '\x07',
  '\r\n',
  '\x05',
];

test('painting passes, and every other sequence goes whole', () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...PAINTING, ...OTHER)), (parts) => {
      expect(onlyPainting(Buffer.from(parts.join('')))).toBe(parts.filter((part) => PAINTING.includes(part)).join(''));
    }),
  );
});

test('frames that are cut anywhere do not add up to another sequence', () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...OTHER)), fc.nat(), (parts, at) => {
      const bytes = Buffer.from(parts.join(''));
      const frames = [bytes.subarray(0, at % (bytes.length + 1)), bytes.subarray(at % (bytes.length + 1))];
      expect(frames.map(onlyPainting).join('')).not.toMatch(/\p{Cc}/u);
    }),
  );
});
