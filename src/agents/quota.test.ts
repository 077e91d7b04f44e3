// Answers that take a real account, written from each CLI's documentation or source.

import { expect, test, vi } from 'vitest';
import { adapterById } from './profiles.ts';

const RESET = '2027-01-08T00:00:00.000Z';

/** A CLI that gives these in turn. */
function cli(...outputs) {
  return vi.fn(async () => {
    const output = outputs.shift();
    if (output instanceof Error) throw output;
    return typeof output === 'string'
      ? output
      : [output]
          .flat()
          .map((line) => `${JSON.stringify(line)}\n`)
          .join('');
  });
}

const ask = (id, ...outputs) => adapterById(id).askQuota(cli(...outputs));
const window = (label, remaining, resetsAt = RESET) => ({ label, remaining, resetsAt });

test('claude gives each window that has a figure, and fails if it could not fetch them', async () => {
  const usage = (rate_limits) => ({
    response: {
      request_id: 'get_usage',
      response: { subscription_type: 'max', rate_limits_available: true, rate_limits },
    },
  });
  const limits = {
    five_hour: { utilization: 25, resets_at: RESET },
    seven_day: null,
    seven_day_opus: { utilization: 104, resets_at: 'soon' },
  };
  expect(await ask('claude', usage(limits))).toEqual({
    status: 'ok',
    plan: 'max',
    windows: [window('5 hours', 0.75), window('Week, opus', 0, null)],
  });
  await expect(ask('claude', usage(null))).rejects.toThrow('could not fetch');
});

test('omp names the provider of each limit', async () => {
  const limits = [{ label: 'Week', amount: { usedFraction: 0.25 }, window: { resetsAt: Date.parse(RESET) } }, {}];
  expect(await ask('omp', { reports: [{ provider: 'anthropic', limits }] })).toMatchObject({
    windows: [window('anthropic: Week', 0.75)],
  });
  expect(await ask('omp', { reports: [], accountsWithoutUsage: [{}] })).toMatchObject({ status: 'unavailable' });
});

test('hermes gives figures, its reason for having none, or an error', async () => {
  const windows = [{ label: 'Session', used_percent: 10, resets_at: '2027-01-08T00:00:00+00:00' }];
  expect(await ask('hermes', { plan: 'Plus', windows })).toMatchObject({
    plan: 'Plus',
    windows: [window('Session', 0.9)],
  });
  expect(await ask('hermes', { unavailable_reason: 'No plan' })).toEqual({ status: 'unavailable', reason: 'No plan' });
  expect(await ask('hermes', new Error('No account usage available for'))).toMatchObject({ status: 'unavailable' });
  await expect(ask('hermes', new Error('Traceback'))).rejects.toThrow('Traceback');
});

test.each(['1.1.9', '1.1.10', '0.12.30', 'unknown'])('antigravity %s is never sent /usage', async (version) => {
  const run = cli(version);
  expect(await adapterById('antigravity').askQuota(run)).toMatchObject({ status: 'unavailable' });
  expect(run.mock.calls).toEqual([[['--version']]]);
});

test('a later antigravity gives its buckets, or says that it is signed out', async () => {
  const groups = [{ name: 'Gemini', buckets: [{ window: '5h', remaining_fraction: 0.5, reset_time: RESET }] }];
  expect(await ask('antigravity', '1.1.11', { command: { data: { groups } } })).toMatchObject({
    windows: [window('5 hours, Gemini', 0.5)],
  });
  expect(await ask('antigravity', '1.10.0', { error: 'authentication required' })).toMatchObject({
    status: 'signed-out',
  });
});
