import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cut, cuts } from '../../tests/rig/pieces.ts';
import { StatusScanner } from './status-scanner.ts';

const STARTS = {
  status: '7501;',
  variable: '1337;SetUserVar=',
  notification: '9;',
  'titled-notification': '777;notify;',
};

const report = fc.record({
  kind: fc.constantFrom(...Object.keys(STARTS)),
  body: fc.stringMatching(/^[a-zé世=:?\]]{0,20}$/),
  terminator: fc.constantFrom('\x07', '\x1b\\'),
});
const noise = fc.constantFrom(
  '',
  'text]',
  '\x1b[31m',
  '\x1b]0;title\x07',
  '\x1b]75012;x\x07',
  '\x1b]7501;cut short\x1b[m',
  '世',
  '\x1b',
);

test('finds the same reports at the same places, however the output is cut', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(noise, report)), cuts, (parts, places) => {
      let stream = '';
      const expected = parts.map(([before, { kind, body, terminator }]) => {
        stream += `${before}\x1b]${STARTS[kind]}${body}${terminator}`;
        return { kind, body, terminator, end: Buffer.byteLength(stream) };
      });
      const scanner = new StatusScanner();
      let offset = 0;
      const found = cut(Buffer.from(stream), places).flatMap((piece) => {
        offset += piece.length;
        return scanner.scan(piece).map((sequence) => ({ ...sequence, end: offset - piece.length + sequence.end }));
      });
      expect(found).toEqual(expected);
    }),
  );
});

test('drops a sequence of over 4,096 bytes, and finds the next', () => {
  const sequence = (length) => `\x1b]7501;${'x'.repeat(length - 8)}\x07`;
  const found = new StatusScanner().scan(Buffer.from(sequence(4097) + sequence(4096)));
  expect(found.map(({ body }) => body.length)).toEqual([4088]);
});
