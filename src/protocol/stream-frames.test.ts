import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cut, cuts } from '../../tests/rig/pieces.ts';
import { FrameReader, prefixedFrame } from './stream-frames.ts';

const frame = fc.record({ kind: fc.nat(3), number: fc.nat(2 ** 32 - 1), body: fc.uint8Array() });

test('frames come out as they went in, however the stream is cut, from buffers that are reused', () => {
  fc.assert(
    fc.property(fc.array(frame), cuts, (frames, places) => {
      const seen = [];
      const reader = new FrameReader(1000, ({ body, ...rest }) => seen.push({ ...rest, body: Uint8Array.from(body) }));
      for (const piece of cut(Buffer.concat(frames.map(prefixedFrame)), places)) {
        reader.push(piece);
        piece.fill(0xff);
      }
      expect(seen).toEqual(frames);
    }),
  );
});

test('a frame over the limit is refused from its length alone', () => {
  expect(() => new FrameReader(1000, () => {}).push(Buffer.from([0xe9, 3, 0, 0]))).toThrow('too large');
});
