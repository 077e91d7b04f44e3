import fc from 'fast-check';
import { expect, test } from 'vitest';
import { whyRefused } from './admission.ts';
import { grantsFrom, widening } from './grants.ts';

const amount = fc.integer({ min: 16, max: 20_000 });
const settings = fc.record(
  {
    workers: fc.nat(30),
    memory_mb: amount,
    member_memory_mb: amount,
    pids: amount,
    agents: fc.subarray(['claude', 'codex', 'pi']),
    cpus: fc.integer({ min: 1, max: 8 }),
    sandbox: fc.constantFrom('host', 'bwrap'),
  },
  { requiredKeys: [] },
);

test("what is left of a project's settings without trust never grants more than the user's own", () => {
  fc.assert(
    fc.property(settings, settings, (own, asked) => {
      const withheld = widening(asked, own);
      const taken = Object.entries(asked).filter(([key]) => !(key in withheld));
      const [before, after] = [grantsFrom(own), grantsFrom({ ...own, ...Object.fromEntries(taken) })];
      for (const key of ['workers', 'memoryMb', 'memberMemoryMb', 'pids', 'cpus'])
        expect(after[key] ?? Infinity, key).toBeLessThanOrEqual(before[key] ?? Infinity);
      if (before.agents) expect(before.agents).toEqual(expect.arrayContaining(after.agents));
      if (before.sandbox !== 'host') expect(after.sandbox).not.toBe('host');
    }),
  );
});

test('whatever is asked for, what is admitted stays within the grants', () => {
  fc.assert(
    fc.property(settings, fc.array(amount, { maxLength: 40 }), (own, wishes) => {
      const grants = grantsFrom(own);
      const group = { grants, paused: false, main: { pane: 'main', status: 'running' } };
      const admitted = [];
      for (const memoryMb of wishes)
        if (!whyRefused(group, admitted, { agent: null, memoryMb, by: null })) admitted.push(memoryMb);
      expect(admitted.length).toBeLessThanOrEqual(grants.workers);
      expect(admitted.reduce((sum, each) => sum + each, 0)).toBeLessThanOrEqual(
        Math.max(0, grants.memoryMb - grants.memberMemoryMb),
      );
    }),
  );
});
