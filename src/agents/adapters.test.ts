import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PAGE, page } from '../../scripts/generate-agent-table.ts';
import { replay } from '../../tests/rig/agents/replay.ts';
import { ADAPTERS } from './adapters.ts';

test('docs/reference/agent-support.md is up to date', () => {
  expect(readFileSync(PAGE, 'utf8'), 'It is stale. Run `npm run docs`.').toBe(page);
  expect(ADAPTERS.filter(({ notes }) => !notes)).toEqual([]);
});

test.each(ADAPTERS)('$id takes no record or title that it does not know for a result', (adapter) => {
  const steps = [
    adapter.fromHook && fc.record({ hook: fc.string({ minLength: 1 }), payload: fc.jsonValue() }),
    adapter.fromLog && fc.record({ log: fc.jsonValue() }),
    adapter.fromTitle && fc.record({ title: fc.string({ minLength: 1 }) }),
  ];
  fc.assert(
    fc.property(fc.array(fc.oneof(...steps.filter(Boolean))), (noise) => {
      expect(replay(adapter, noise).label).toBe('unknown');
    }),
  );
});

test.each(ADAPTERS)('$id keeps a prompt that looks like a flag from being one', (adapter) => {
  const args = adapter.arguments({ flags: [], model: undefined, prompt: '--yolo' });
  expect(args.at(-1) === '--yolo' ? args.at(-2) : args.at(-1)).toMatch(/^--$|^--[\w-]+=--yolo$/);
});
