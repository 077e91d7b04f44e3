// `npm test`: everything on Linux, and on other systems what needs nothing of Linux.

import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

const vitest = (...projects: string[]) => [
  'node_modules/vitest/vitest.mjs',
  'run',
  ...projects.flatMap((project) => ['--project', project]),
  ...process.argv.slice(2),
];

const steps =
  process.platform === 'linux'
    ? [['--import', 'tsx', 'tests/rig/agents/install.ts'], vitest('unit', 'scenarios', 'agents')]
    : [vitest('portable')];

for (const args of steps) {
  const { status } = spawnSync(process.execPath, args, { cwd: join(import.meta.dirname, '..'), stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}
