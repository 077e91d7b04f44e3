import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { calcPrice } from '@pydantic/genai-prices';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { startIndex } from '../../../../tests/rig/index-of-logs.ts';
import { claudeLog } from '../../../../tests/rig/logs.ts';
import { Prices } from './prices.ts';

const SONNET = 'claude-sonnet-4-5-20250929';
const MILLION_OUT = { input: 0, output: 1e6, cacheRead: 0, cacheWrite: 0 };
const count = fc.nat(150_000);

test("a reply costs what the price list's own calculator says", () => {
  const prices = new Prices({});
  const reply = fc.record({
    model: fc.constantFrom(SONNET, 'claude-opus-4-6', 'gpt-5-codex', 'gpt-5.5', 'gemini-2.5-pro', 'deepseek-chat'),
    input: count,
    output: count,
    cacheRead: count,
    cacheWrite: count,
  });
  fc.assert(
    fc.property(reply, fc.integer({ min: Date.UTC(2025, 0), max: Date.UTC(2027, 0) }), (tokens, at) => {
      const usage = {
        input_tokens: tokens.input + tokens.cacheRead + tokens.cacheWrite,
        output_tokens: tokens.output,
        cache_read_tokens: tokens.cacheRead,
        cache_write_tokens: tokens.cacheWrite,
      };
      const { total_price } = calcPrice(usage, tokens.model, { timestamp: new Date(at) });
      expect(prices.of(tokens, at, usage.input_tokens)).toBeCloseTo(total_price, 9);
    }),
  );
});

test('a model is found behind a gateway, the settings win, and an unknown one has no price', () => {
  const prices = new Prices({ 'gpt-5': { input: 1, output: 2 }, local: { input: 0, output: 0 } });
  const costs = (...models) => models.map((model) => prices.of({ ...MILLION_OUT, model }, Date.UTC(2026, 5), 0));
  expect(costs(SONNET, 'anthropic/claude-sonnet-4.5', `proxy/${SONNET}`, 'gpt-5', 'local')).toEqual([15, 15, 15, 2, 0]);
  expect(costs('us.anthropic.claude-sonnet-4-5-20250929-v1:0')[0]).toBeGreaterThanOrEqual(15);
  expect(costs('no-such-model', 'constructor', '', ' ', 'a/', undefined)).toEqual(Array(6).fill(null));
});

test('each reply is priced by itself, with its kind of cache, and what has no price is counted apart', async () => {
  const { HOME, spent } = startIndex('claude');
  const usage = {
    input_tokens: 50_000,
    cache_creation_input_tokens: 100_000,
    cache_creation: { ephemeral_1h_input_tokens: 60_000 },
  };
  const reply = { model: SONNET, usage };
  claudeLog(join(HOME, '.claude'), '/a', { at: Date.UTC(2026, 5) })
    .user('a')
    .reply('b', reply)
    .reply('c', reply)
    .reply('d')
    .reply('e', { model: SONNET, usage: { input_tokens: 300_000 } });
  // Only the last has a long prompt, at twice the rate.
  const each = 0.05 * 3 + 0.04 * 3.75 + 0.06 * 6;
  expect(await spent()).toMatchObject([
    { model: SONNET, estimatedCostUsd: expect.closeTo(2 * each + 0.3 * 6, 9), unpricedTokens: 0, costUsd: null },
    { model: 'claude-test', estimatedCostUsd: null, unpricedTokens: 135 },
  ]);
});

test("a folder's total reads no other log, and leaves out what came before", async () => {
  const { HOME, index, homes } = startIndex('claude');
  const since = Date.now() - 3600_000;
  const log = (cwd, options = {}) => claudeLog(join(HOME, '.claude'), cwd, options).turns(1);
  log('/task');
  log('/task/inside');
  log('/task', { at: since - 60_000 });
  log('/task-2');
  utimesSync(log('/old', { at: 1000 }).path, 1, 1);
  const selections = ['/task', '/none'].map((folder) => ({ homes, folder, since }));
  const totals = await index.totals({ selections, ownPrices: { 'claude-test': { input: 0, output: 1e5 } } });
  expect(totals).toMatchObject([{ output: 10, estimatedCostUsd: 1 }, null]);
  await index.rest();
  const { spent } = await index.spending({ homes, wait: 'known', since: 0, timeZone: 'UTC' });
  expect(new Set(spent.map(({ cwd }) => cwd))).toEqual(new Set(['/task', '/task/inside']));
});
