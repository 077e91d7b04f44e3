import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Quotas } from './quotas.ts';

const FIGURES = { status: 'ok', plan: 'pro', windows: [{ label: 'Week', remaining: 0.5, resetsAt: null }] };

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function start() {
  const asked = { one: vi.fn(async () => FIGURES), other: vi.fn(async () => FIGURES), missing: vi.fn(), off: vi.fn() };
  const agents = {
    list: async () => Object.keys(asked).map((id) => ({ id, path: id === 'missing' ? null : `/bin/${id}` })),
    profile: (id) => ({ id, name: id, adapter: { askQuota: asked[id] }, settings: { quota: id !== 'off' } }),
  };
  const kept = new Map();
  const table = { get: (id) => kept.get(id), putOrRetry: (id, quota) => kept.set(id, quota) };
  const restart = () => new Quotas(agents, { runner: () => null }, table);
  return { asked, restart, quotas: restart() };
}

/** Polls every ten seconds, and gives the seconds at which the CLI was really asked. */
async function poll({ quotas, asked }, seconds) {
  const times = [];
  for (let second = 0; second <= seconds; second += 10) {
    const before = asked.one.mock.calls.length;
    await quotas.ask('one', false);
    if (asked.one.mock.calls.length > before) times.push(second);
    vi.advanceTimersByTime(10_000);
  }
  return times;
}

test('polling asks about once a minute, and a person after five seconds', async () => {
  const world = start();
  expect(await poll(world, 100)).toEqual([0, 50, 100]);
  await Promise.all([world.quotas.ask('one', true), world.quotas.ask('one', true)]);
  await world.quotas.ask('one', true);
  expect(world.asked.one).toHaveBeenCalledTimes(4);
});

test('failures double the wait up to a limit, and an answer ends that', async () => {
  const world = start();
  world.asked.one.mockRejectedValue(new Error('offline'));
  expect(await poll(world, 3420)).toEqual([0, 100, 300, 700, 1500, 2460, 3420]);
  world.asked.one.mockResolvedValue(FIGURES);
  await world.quotas.ask('one', true);
  expect(await poll(world, 60)).toEqual([50]);
});

test('after an error the earlier figures stay, with their time, also across a restart', async () => {
  const { quotas, asked, restart } = start();
  const fresh = await quotas.ask('one', false);
  vi.advanceTimersByTime(60_000);
  asked.one.mockRejectedValueOnce(new Error('offline'));
  expect(await quotas.ask('one', false)).toEqual({ ...fresh, error: 'offline' });
  expect(await restart().known()).toMatchObject([{ ...fresh, error: 'offline' }, { status: 'unknown' }]);
});

test('one that hangs holds up no other, and is not asked twice', async () => {
  const { quotas, asked } = start();
  asked.one.mockReturnValue(new Promise(() => {}));
  void quotas.ask('one', true);
  await vi.advanceTimersByTimeAsync(60_000);
  void quotas.ask('one', true);
  expect(await quotas.ask('other', true)).toMatchObject(FIGURES);
  expect(asked.one).toHaveBeenCalledOnce();
});

test('one that is not installed or is switched off is never asked, and warming up happens once', async () => {
  const { quotas, asked } = start();
  for (const id of ['missing', 'off']) await expect(quotas.ask(id, true)).rejects.toThrow('is not asked for quota');
  await quotas.warmUp();
  vi.advanceTimersByTime(3600_000);
  await quotas.warmUp();
  expect(Object.values(asked).map(({ mock }) => mock.calls.length)).toEqual([1, 1, 0, 0]);
});

test('an agent whose turn ran out of quota is so until its reset, or until another turn succeeds', async () => {
  const { quotas } = start();
  const until = async () => (await quotas.ask('one', false)).exhaustedUntil;
  const resetsAt = new Date(Date.now() + 10_000).toISOString();
  const pane = (id, state, resetsAt = null) => quotas.notice(id, { agent: 'one', state, resetsAt });
  pane('a', 'failed', resetsAt);
  quotas.notice('a', null);
  pane('b', 'done');
  expect(await until()).toBe(resetsAt);
  pane('b', 'working');
  pane('b', 'done');
  expect(await until()).toBeNull();
  pane('b', 'failed', resetsAt);
  vi.advanceTimersByTime(10_000);
  expect(await until()).toBeNull();
});
