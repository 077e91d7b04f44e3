import fc from 'fast-check';
import { expect, test } from 'vitest';
import { totalOf } from '../../../protocol/tokens.ts';
import { charted, lastDays, MOST_SERIES, roundUp, seriesOf } from './series.ts';

const days = lastDays(3, new Date(2027, 2, 1, 23, 59));
const count = fc.nat(1e6);
const use = fc.record({
  day: fc.constantFrom(...days),
  agent: fc.constantFrom(...'abcdefghi'),
  input: count,
  output: count,
  cacheRead: count,
  cacheWrite: count,
  costUsd: fc.constant(null),
});
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

test('days run across the end of a month', () => {
  expect(days).toEqual(['2027-02-27', '2027-02-28', '2027-03-01']);
});

test('however many series are folded into one, each day adds up and fits the scale', () => {
  fc.assert(
    fc.property(fc.array(use, { maxLength: 40, size: 'max' }), (uses) => {
      const series = seriesOf(uses, days, ({ agent }) => agent, totalOf);
      expect(series.length).toBe(new Set(uses.map(({ agent }) => agent)).size);
      const drawn = charted(series.map((one) => ({ ...one, title: one.key })));
      expect(drawn.length).toBeLessThanOrEqual(MOST_SERIES);
      for (const { total, values } of series) expect(sum(values)).toBe(totalOf(total));
      for (const [index, day] of days.entries()) {
        const height = sum(drawn.map(({ values }) => values[index]));
        expect(height).toBe(sum(uses.filter((use) => use.day === day).map(totalOf)));
        expect(roundUp(height)).toBeGreaterThanOrEqual(height);
      }
    }),
  );
});
