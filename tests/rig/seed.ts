import fc from 'fast-check';

// Property tests take the same cases on every run. `SEED=n npm test` explores others.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 2027), numRuns: 200 });
