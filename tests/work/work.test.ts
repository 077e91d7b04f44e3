// A few random sequences of work on checkouts and tasks. tests/soak/work.soak.ts plays many more.

import { expect } from 'vitest';
import { testWith } from '../rig/programs.ts';
import { playRandomSequence, playSequence } from './sequence.ts';

/** Chosen for their variety of steps and crashes. Every fourth seed has `core.autocrlf`. */
const SEEDS = [5, 12];
const STEPS = 20;

for (const seed of SEEDS)
  testWith('bwrap')(`work is never lost, and lands only where it was meant to: seed ${seed}`, async () => {
    await playRandomSequence(seed, STEPS);
  });

testWith('bwrap')('a check that fails on the way to a second branch keeps its pane', async () => {
  const at = 'checkout-1';
  const steps = [
    { do: 'newCheckout', at },
    { do: 'write', at, edits: [{ marker: 'mark-1', path: 'a.txt', line: 3 }], commit: true },
    { do: 'merge', at, method: 'merge', into: 'staging' },
    { do: 'merge', at, method: 'rebase', into: 'main', check: 'fails' },
  ];
  const played = await playSequence('Two branches', { autocrlf: false }, async (sequence) => {
    for (const step of steps) await sequence.play(step);
  });
  expect(played.at(-1).result).toBe('check-failed');
});
