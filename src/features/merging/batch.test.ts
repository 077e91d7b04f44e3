import fc from 'fast-check';
import { expect, test } from 'vitest';
import { afterAdvance, afterCheck, nextMove, stepsUpTo } from './batch.ts';

/** A commit is the names of the merges that it has. The check fails on any with a bad one. */
function mergeAll(names, isBad) {
  const run = { branch: '', checks: 0, passed: [], blamed: [] };
  for (let waiting = names; waiting.length > 0; ) {
    const steps = waiting.map((merge, index) => ({ merge, commit: run.branch + waiting.slice(0, index + 1).join('') }));
    let batch = { line: 'check', target: run.branch, steps, trustsTarget: steps.length === 1 };
    for (let move = nextMove(batch); move.type !== 'end'; move = nextMove(batch)) {
      const { type, commit } = move;
      if (type === 'check') {
        run.checks++;
        const fails = [...commit].some(isBad);
        if (!fails) run.passed.push(commit);
        batch = afterCheck(batch, commit, fails ? { commit } : null);
      } else if (type === 'advance') {
        expect(run.passed).toContain(commit);
        run.branch = commit;
        waiting = waiting.slice(stepsUpTo(batch, commit).length);
        batch = afterAdvance(batch, commit);
      } else {
        expect([type, move.failure.commit]).toEqual(['blame-step', run.branch + waiting[0]]);
        run.blamed.push(waiting[0]);
        waiting = waiting.slice(1);
        break;
      }
    }
  }
  return run;
}

const TEN = [...'abcdefghij'];

test('ten good merges cost one check, and one bad among ten at most seven', () => {
  expect(mergeAll(TEN, () => false).checks).toBe(1);
  for (const bad of TEN) expect(mergeAll(TEN, (name) => name === bad).checks).toBeLessThanOrEqual(7);
});

test('all good merges reach the branch in order, as commits that passed, and only the bad are blamed', () => {
  fc.assert(
    fc.property(fc.subarray(TEN), fc.subarray(TEN), (names, bad) => {
      const isBad = (name) => bad.includes(name);
      expect(mergeAll(names, isBad)).toMatchObject({
        branch: names.filter((name) => !isBad(name)).join(''),
        blamed: names.filter(isBad),
      });
    }),
  );
});
