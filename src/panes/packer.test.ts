import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { plainText } from '../terminal/format.ts';
import { Journal } from './journal.ts';
import { Packer } from './packer.ts';
import { Screen } from './screen.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test('a long history is packed once its flood and the typing have ended, and then no timer is left', () => {
  const keyboard = { someoneTypes: false };
  const packer = new Packer(keyboard);
  const journal = new Journal(null, { cols: 120, rows: 10 }, () => {});
  const screen = new Screen(journal, 'dark', { output() {}, someoneTypes() {} });
  const lines = `${'x'.repeat(38)}\r\n`.repeat(100);
  for (let tick = 0; tick < 150; tick++) {
    screen.inject(lines);
    packer.consider(screen);
    vi.advanceTimersByTime(20);
  }
  keyboard.someoneTypes = true;
  vi.advanceTimersByTime(5000);
  const flooded = screen.engine.wasm.bytes.length;
  expect(screen.hasMuchUnpacked).toBe(true);

  keyboard.someoneTypes = false;
  vi.advanceTimersByTime(2000);
  expect(screen.engine.wasm.bytes.length).toBeLessThan(flooded / 4);
  packer.consider(screen);
  expect(vi.getTimerCount()).toBe(0);
  expect(plainText(screen.engine, { history: true }).split('\n').length).toBeGreaterThan(10_000);
});
