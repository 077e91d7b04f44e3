// A few random sequences of work on checkouts and tasks. tests/soak/work.soak.ts plays many more.

import { testWith } from '../rig/programs.ts';
import { playRandomSequence } from './sequence.ts';

/** Chosen for their variety of steps and crashes. Every fourth seed has `core.autocrlf`. */
const SEEDS = [5, 12];
const STEPS = 20;

for (const seed of SEEDS)
  testWith('bwrap')(`work is never lost, and lands only where it was meant to: seed ${seed}`, async () => {
    await playRandomSequence(seed, STEPS);
  });
