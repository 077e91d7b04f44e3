import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lineWidth } from './line.ts';
import { envelopeLine } from './mail.ts';

test('an envelope fills its line, and shows its id and the start of both names however long they are', () => {
  const party = (letter) => fc.integer({ min: 1, max: 40 }).map((length) => ({ name: letter.repeat(length) }));
  const id = fc.integer({ min: 1, max: 99_999 });
  const envelopes = fc.record({ id, thread: id, from: party('F'), to: party('T') });
  fc.assert(
    fc.property(envelopes, fc.integer({ min: 40, max: 120 }), (envelope, cols) => {
      const line = envelopeLine({ ...envelope, sentAt: '2020-01-01T00:00:00Z', acknowledgedAt: null }, cols);
      expect(lineWidth(line)).toBe(cols);
      expect(line.map(([text]) => text).join('')).toMatch(new RegExp(`#${envelope.id} F+…? > T.*unack`));
    }),
  );
});
