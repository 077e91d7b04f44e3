import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { repositoryIn } from './addresses.ts';
import { latestRuns, verdictOf } from './checks.ts';
import { describeComment, describeFailure, feedbackText } from './feedback.ts';
import { failureIn } from './logs.ts';
import { Poller } from './poller.ts';

afterEach(() => vi.useRealTimers());

test('every form of address gives its repository, and a folder gives none', () => {
  const word = fc.stringMatching(/^[A-Za-z][\w-]{0,8}$/);
  fc.assert(
    fc.property(word, word, word, fc.constantFrom('', '.git', '.git/', '/issues/3'), (host, owner, name, end) => {
      for (const start of ['https://H/', 'https://me:a%40b@H:8443/', 'ssh://git@H:22/', 'git@H:', 'git@H:/', 'H:'])
        expect(repositoryIn(`${start.replace('H', host)}${owner}/${name}${end}`)).toEqual({ host, owner, name });
      for (const start of ['/', '../', 'file:///', `file://${host}/`])
        expect(repositoryIn(`${start}${owner}/${name}${end}`)).toBeNull();
    }),
  );
});

test('only the last run of a check counts', () => {
  const verdict = (...runs) => verdictOf(latestRuns(runs.map(([key, order, outcome]) => ({ key, order, outcome }))));
  expect(verdict()).toBe('none');
  expect(verdict(['a', 2, 'passed'], ['a', 1, 'failed'])).toBe('passed');
  expect(verdict(['a', 1, 'failed'], ['b', 2, 'pending'])).toBe('failed');
  expect(verdict(['a', 1, 'cancelled'], ['b', 2, 'pending'])).toBe('pending');
  expect(verdict(['a', 1, 'cancelled'], ['b', 2, 'passed'])).toBe('failed');
});

test('a log is cut to what leads up to its last error', () => {
  const lines = [...Array(200).keys(), '\x1b[31mred^[[0m', '##[error]Exit code 1.', 'Cleaning up'];
  const shown = failureIn(lines.map((line) => `2030-01-01T00:00:00.1234567Z ${line}\r\n`).join('')).split('\n');
  expect([shown.length, shown[0], ...shown.slice(-2)]).toEqual([80, '122', 'red', '##[error]Exit code 1.']);
  expect(failureIn('no\nerror\n')).toBe('no\nerror');
});

test("a stranger's text is always quoted, holds no control character, and fits in a prompt", () => {
  const piece = fc.constantFrom('\n', '\r', '\u2028', '\x1b[2J', '\0', '\u202e', 'STRANGER', '😀'.repeat(3000), '界');
  const text = fc.array(piece).map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(fc.array(text, { minLength: 1 }), (bodies) => {
      const items = bodies.flatMap((body) => [
        describeComment({ id: '', author: 'a', body, verdict: null, place: { path: 'a\nb', line: 1 } }),
        describeFailure({ name: 'a\nb', url: 'a\nb', summary: '' }, body),
      ]);
      const feedback = feedbackText('https://example.com/1', items);
      expect(feedback).not.toMatch(/^(?!> ).*STRANGER|^b|[^\P{Cc}\n\t]|\u202e/mu);
      expect(feedback).toContain('a wrote on "a b", line 1');
      expect(Buffer.byteLength(feedback)).toBeLessThan(100_000);
    }),
  );
});

/** The minutes between polls that end in these ways. `meanwhile` is called during each wait. */
async function waitsAfter(results, meanwhile = (_poller) => {}) {
  vi.useFakeTimers({ now: 0 });
  const times = [];
  const poller = new Poller(async () => results[times.push(Date.now()) - 1] ?? null);
  poller.hurry();
  while (vi.getTimerCount() > 0) {
    await vi.advanceTimersToNextTimerAsync();
    if (times.length <= results.length) meanwhile(poller);
  }
  return times.slice(1).map((time, index) => Math.round((time - times[index]) / 30_000) / 2);
}

const outcomes = (words) => words.split(' ').map((outcome) => ({ outcome }));

test('polls slow down while nothing changes, and more after errors and rate limits', async () => {
  expect(await waitsAfter(outcomes('quiet quiet quiet quiet quiet quiet changed'))).toEqual([0.5, 1, 2, 4, 5, 5, 0.5]);
  expect(await waitsAfter(outcomes('failed failed failed failed failed failed quiet'))).toEqual([
    1, 2, 4, 8, 16, 30, 5,
  ]);
  expect(await waitsAfter(outcomes('limited limited limited limited'))).toEqual([15, 30, 60, 60]);
});

test('a poll can be hurried, but not while GitHub wants a rest', async () => {
  const results = [{ outcome: 'changed', restUntil: 20 * 60_000 }, ...outcomes('quiet limited failed')];
  expect(await waitsAfter(results, (poller) => poller.hurry())).toEqual([20, 0, 15, 0]);
  expect(await waitsAfter(outcomes('quiet quiet'), (poller) => poller.halt())).toEqual([]);
});
