// What the history makes of a real CLI's logs once an editor has saved them, or their values have gone wrong.

import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect } from 'vitest';
import { startIndex } from '../rig/index-of-logs.ts';
import '../rig/seed.ts';

const ODD_VALUES = [null, true, -1, 0.5, 2 ** 62, 1e308, '', '__proto__', '+275760-09-13', '\0\ud800', [], [null], {}];

/** Replaces about one value in twelve. */
const damage = (line, picks) =>
  JSON.stringify(
    JSON.parse(line, (key, value) => {
      const pick = picks.next().value;
      return key && pick % 12 === 0 ? ODD_VALUES[(pick / 12) % ODD_VALUES.length] : value;
    }),
  );

/** No agent may be running in the instance. */
export async function checkAlteredLogs(id, instance) {
  const logs = readdirSync(instance.home, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => join(instance.home, name))
    .map((path) => ({ path, lines: readFileSync(path, 'utf8').split('\n').filter(Boolean) }));

  async function historyWith(save) {
    for (const { path, lines } of logs) writeFileSync(path, save(lines));
    const { list, messages, spent, warnings } = startIndex(id, instance.env);
    const ids = (await list()).map((row) => row.id);
    return { said: await Promise.all(ids.map(messages)), spent: await spent(), warnings: await warnings() };
  }

  const clean = await historyWith((lines) => `${lines.join('\n')}\n`);
  expect(clean.said.flat().length).toBeGreaterThan(4);
  expect(await historyWith((lines) => `\ufeff${lines.join('\r\n\r\n')}`)).toEqual(clean);

  const picks = fc.infiniteStream(fc.noBias(fc.nat(100_000)));
  const property = fc.asyncProperty(picks, async (picks) => {
    const { said, spent, warnings } = await historyWith((lines) => lines.map((line) => damage(line, picks)).join('\n'));
    expect(warnings).toEqual([]);
    expect(said.flat().filter(({ text }) => typeof text !== 'string')).toEqual([]);
    const counts = spent.flatMap(({ input, output, cacheRead, cacheWrite }) => [input, output, cacheRead, cacheWrite]);
    expect(counts.filter((count) => !Number.isSafeInteger(count) || count < 0)).toEqual([]);
  });
  await fc.assert(property, { numRuns: 40 });
}
