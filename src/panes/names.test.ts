import { expect, test } from 'vitest';
import { assertValidName, PANE_NAMES, pickName } from './names.ts';

test('a thousand panes get a thousand valid names', () => {
  expect(new Set(PANE_NAMES).size).toBeGreaterThanOrEqual(80);
  const taken = new Set();
  while (taken.size < 1000) {
    const name = pickName(taken, []);
    assertValidName(name);
    expect(taken).not.toContain(name);
    taken.add(name);
  }
});

test('a recent name comes back only when nothing else is free, oldest first', () => {
  const [oldest, newest, unused, ...rest] = PANE_NAMES;
  expect(pickName(new Set(rest), [oldest, newest])).toBe(unused);
  expect(pickName(new Set([...rest, unused]), [oldest, newest])).toBe(oldest);
});
