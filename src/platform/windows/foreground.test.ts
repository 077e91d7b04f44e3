import { expect, test } from 'vitest';
import { foregroundAmong } from './foreground.ts';

const among = (...rows) => rows.map(([pid, parent, name]) => ({ pid, parent, name, startedAt: pid }));

test('the foreground is the program under the shells, and not one of its tools', () => {
  const shell = [2, 1, 'pwsh'];
  expect(foregroundAmong(among(shell, [3, 1, 'conhost']), 1)).toBe(2);
  const typed = among(shell, [3, 2, 'notepad'], [4, 2, 'cmd'], [5, 4, 'node'], [6, 5, 'git']);
  expect(foregroundAmong(typed, 1)).toBe(5);
});
