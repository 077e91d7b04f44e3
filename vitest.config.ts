import { defineConfig } from 'vitest/config';
import { offlinePool } from './tests/rig/offline-pool.ts';
import { MixingSequencer } from './tests/rig/sequencer.ts';

const endToEnd = {
  globalSetup: 'tests/rig/package.ts',
  setupFiles: 'tests/rig/each-file.ts',
  // What these tests change is in other processes, so a worker can go on to the next file with the rig loaded.
  isolate: false,
  unstubEnvs: true,
  testTimeout: 90_000,
  hookTimeout: 90_000,
  expect: { poll: { timeout: 20_000, interval: 50 } },
};

export default defineConfig({
  test: {
    // One more than CI has cores, since a test often waits. A fourth finishes no sooner, and starves the agents' CLIs.
    maxWorkers: 3,
    sequence: { sequencer: MixingSequencer },
    projects: [
      {
        test: {
          name: 'unit',
          include: ['{src,bench,scripts}/**/*.test.ts'],
          setupFiles: 'tests/rig/seed.ts',
          testTimeout: 30_000,
        },
      },
      {
        test: {
          name: 'scenarios',
          include: ['tests/**/*.test.ts'],
          exclude: ['tests/portable.test.ts', 'tests/{agents,browsers,clusters}/**'],
          ...endToEnd,
        },
      },
      // These run the real agent CLIs, so they run only inside a network namespace that has loopback alone.
      { test: { name: 'agents', include: ['tests/agents/**/*.test.ts'], pool: offlinePool, ...endToEnd } },
      // Each file starts a cluster, so they take turns.
      {
        test: {
          name: 'clusters',
          include: ['tests/clusters/*.test.ts'],
          ...endToEnd,
          testTimeout: 240_000,
          hookTimeout: 240_000,
        },
      },
      // What needs nothing of Linux. There, `unit` and `scenarios` cover the same.
      {
        test: {
          name: 'portable',
          include: [
            'src/{protocol,terminal,agents/state,platform/darwin,platform/windows,panes/windows}/**/*.test.ts',
            'src/platform/system.test.ts',
            'tests/portable.test.ts',
            ...(process.platform === 'win32' ? [] : ['src/panes/wrapper.test.ts']),
          ],
          ...endToEnd,
          setupFiles: 'tests/rig/seed.ts',
          isolate: true,
        },
      },
      { test: { name: 'browsers', include: ['tests/browsers/*.test.ts'], ...endToEnd } },
      { test: { name: 'soak', include: ['tests/soak/*.soak.ts'], ...endToEnd } },
      { test: { name: 'screenshot', include: ['scripts/*.shot.ts'], ...endToEnd } },
    ],
  },
});
