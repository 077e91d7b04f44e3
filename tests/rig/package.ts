// Vitest's global set-up: builds the source into a package of its own, so that tests never see a half-written `dist`.

import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const CHECKOUT = join(import.meta.dirname, '..', '..');

export default function setup() {
  if (process.env.PADDOCK_TEST_PACKAGE) return;
  const folder = mkdtempSync(join(tmpdir(), 'paddock-package-'));
  // Some tests run it as another user.
  chmodSync(folder, 0o755);
  for (const shipped of ['package.json', 'docs/agent-guide.md', 'examples'])
    cpSync(join(CHECKOUT, shipped), join(folder, shipped), { recursive: true });
  symlinkSync(join(CHECKOUT, 'node_modules'), join(folder, 'node_modules'), 'junction');
  const build = ['--import', 'tsx', 'scripts/build.ts', '--out', join(folder, 'dist')];
  // Vitest sets NODE_ENV to `test`, which would bundle React's development build.
  execFileSync(process.execPath, [...build, ...(process.env.PADDOCK_TEST_NO_WEB ? ['--skip-web'] : [])], {
    cwd: CHECKOUT,
    env: { ...process.env, NODE_ENV: 'production' },
    stdio: 'inherit',
  });
  process.env.PADDOCK_TEST_PACKAGE = folder;
  return () => rmSync(folder, { recursive: true, force: true });
}
