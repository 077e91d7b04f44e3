import { expect, test } from 'vitest';
import { assertValidName, PANE_NAMES, PaneNames, pickName } from './names.ts';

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

test('a title names a pane only if no other has it, as a title or as a handle', () => {
  const pane = (name, label, running = true) => ({ record: { name }, info: { name, label }, marks: {}, running });
  const names = new PaneNames(null, { state: { workspaces: {} } }, { named: () => [] });
  const [live, exited, other] = [pane('fox', 'Fix it'), pane('elm', 'Fix it', false), pane('oak', 'elm')];
  expect(names.find('fix it', [exited, other])).toBe(exited);
  expect(names.find('elm', [other, exited])).toBe(exited);
  expect(() => names.find('Fix it', [live, exited])).toThrow('names several panes');
});
