import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Ages } from './ages.ts';
import { newEntry } from './entry.ts';
import { Trash } from './trash.ts';

const HOUR = 3600_000;
const DAY = 24 * HOUR;

/** The hours for which an entry is kept, if the clock jumps once. Each sweep is that of a new server. */
async function hoursKept(root, { everyHours, jumpAtHour, jump }) {
  let value = null;
  const stored = { get: () => value ?? undefined, putOrRetry: (next) => (value = next) };
  const open = () => new Trash(root, new Ages(stored), () => {});
  const start = Date.now();
  open().save({ ...newEntry(), kind: 'discard', state: 'kept', common: root });
  let hours = 0;
  while (open().entries.length > 0 && hours < 20 * 24) {
    hours += everyHours;
    vi.setSystemTime(start + hours * HOUR + (hours >= jumpAtHour ? jump : 0));
    await open().sweep();
  }
  return hours;
}

test('an entry lasts 14 days and then goes, whenever and however far the clock jumps', async () => {
  const root = mkdtempSync(join(tmpdir(), 'paddock-'));
  vi.useFakeTimers({ toFake: ['Date', 'setTimeout'] });
  onTestFinished(() => {
    vi.useRealTimers();
    rmSync(root, { recursive: true });
  });
  const clocks = fc.record({
    everyHours: fc.integer({ min: 6, max: 24 }),
    jumpAtHour: fc.integer({ min: 0, max: 16 * 24 }),
    jump: fc.oneof(fc.integer({ min: -2 * DAY, max: 2 * DAY }), fc.integer({ min: -400 * DAY, max: 400 * DAY })),
  });
  await fc.assert(
    fc.asyncProperty(clocks, async (clock) => {
      const hours = await hoursKept(root, clock);
      expect(hours).toBeGreaterThanOrEqual(14 * 24);
      expect(hours).toBeLessThanOrEqual(18 * 24);
    }),
    { numRuns: 25 },
  );
});
