// `npm run soak -- work.soak`. SOAK_SEQUENCES and SOAK_STEPS change it, and SOAK_SEED is the first seed.

import { afterAll } from 'vitest';
import { testWith } from '../rig/programs.ts';
import { playRandomSequence } from '../work/sequence.ts';

const SEQUENCES = Number(process.env.SOAK_SEQUENCES ?? 50);
const STEPS = Number(process.env.SOAK_STEPS ?? 40);
const FIRST_SEED = Number(process.env.SOAK_SEED ?? 1);

const held = [];

for (let seed = FIRST_SEED; seed < FIRST_SEED + SEQUENCES; seed++)
  testWith('bwrap')(
    `work is never lost, and lands only where it was meant to: seed ${seed}`,
    { timeout: 60_000 + STEPS * 10_000 },
    async () => void held.push(await playRandomSequence(seed, STEPS)),
  );

afterAll(() => {
  const steps = held.flat();
  const counts = new Map();
  for (const result of steps.map(({ step, result }) => `${step.do}: ${result}`).sort())
    counts.set(result, (counts.get(result) ?? 0) + 1);
  const lines = [...counts].map(([result, count]) => `${`${count}`.padStart(6)}  ${result}`);
  console.log([`${held.length} of ${SEQUENCES} sequences held, with ${steps.length} steps.`, ...lines].join('\n'));
});
