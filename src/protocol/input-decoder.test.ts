import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cut, cuts } from '../../tests/rig/pieces.ts';
import { InputDecoder } from './input-decoder.ts';

const KEYS = [
  ['d', 'd'],
  ['한', '한'],
  ['\r', 'Enter'],
  ['\x07', 'C-g'],
  ['\x1b[103;5u', 'C-g'],
  ['\x1b[103;69:1u', 'C-g'],
  ['\x1b[27;5;103~', 'C-g'],
  ['\x1b[103;5:3u', null],
  ['\x1b[57442;5u', null],
  ['\x1b[47:63;2u', '?'],
  ['\x1bOA', 'Up'],
  ['\x1bb', 'M-b'],
  ['\x1b[<0;10;7M', null],
  ['\x1b[M\x07\x07\x07', null],
];
const key = fc
  .constantFrom(...KEYS)
  .map(([sent, name]) => ({ sent, input: { type: 'key', name, bytes: Buffer.from(sent) } }));
const paste = fc
  .constantFrom('', 'a\x07d', '여러\n줄', '\x1b[201', '\x1b[200~')
  .map((text) => ({ sent: `\x1b[200~${text}\x1b[201~`, input: { type: 'paste', bytes: Buffer.from(text) } }));

test('keys and pastes are the same however they are cut', () => {
  fc.assert(
    fc.property(fc.array(fc.oneof(key, paste)), cuts, (parts, places) => {
      const decoder = new InputDecoder();
      const pieces = cut(Buffer.from(parts.map(({ sent }) => sent).join('')), places);
      expect(pieces.flatMap((piece) => decoder.decode(piece))).toEqual(parts.map(({ input }) => input));
    }),
  );
});

test('no byte is lost, even from input that makes no sense', () => {
  fc.assert(
    fc.property(fc.uint8Array(), (bytes) => {
      const inputs = new InputDecoder().decode(Buffer.from(bytes), { flush: true });
      expect(Buffer.concat(inputs.map((input) => input.bytes))).toEqual(Buffer.from(bytes));
    }),
  );
});

test('a lone escape waits to be flushed', () => {
  const decoder = new InputDecoder();
  expect([decoder.decode(Buffer.from('\x1b')), decoder.undecided]).toEqual([[], true]);
  expect(decoder.decode(Buffer.alloc(0), { flush: true })).toMatchObject([{ name: 'Escape' }]);
});
