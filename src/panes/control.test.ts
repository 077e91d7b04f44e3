import { afterEach, expect, test, vi } from 'vitest';
import { Control } from './control.ts';

afterEach(() => vi.useRealTimers());

test('control passes to whoever asks after 30 s without input, and not before', () => {
  vi.useFakeTimers();
  const [first, second] = ['first', 'second'].map((label) => ({ id: label, label, assertPerson() {} }));
  const control = new Control(
    () => 'pane',
    () => {},
  );
  control.take(first, false);
  vi.advanceTimersByTime(29_000);
  control.use(first);
  vi.advanceTimersByTime(29_000);
  expect(() => control.take(second, false)).toThrow('held by first');
  vi.advanceTimersByTime(1000);
  control.take(second, false);
  expect(() => control.use(first)).toThrow('does not hold control');
});
