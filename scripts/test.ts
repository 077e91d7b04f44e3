// `npm test`: everything on Linux, and on other systems what needs nothing of Linux.

import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

const vitest = (...projects: string[]) => [
  process.execPath,
  'node_modules/vitest/vitest.mjs',
  'run',
  ...projects.flatMap((project) => ['--project', project]),
];

const steps =
  process.platform === 'linux'
    ? [
        [process.execPath, '--import', 'tsx', 'tests/rig/agents/install.ts'],
        vitest('unit', 'scenarios'),
        ['tests/rig/offline.sh', ...vitest('agents'), ...process.argv.slice(2)],
      ]
    : [vitest('portable')];

for (const [program = '', ...args] of steps) {
  const { status } = spawnSync(program, args, { cwd: join(import.meta.dirname, '..'), stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}
