// Vitest's global set-up: builds the source into a package of its own, so that tests never see a half-written `dist`.

import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installBuild } from '../../src/platform/builds.ts';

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
  installBuild(folder, join(folder, 'builds'));
  process.env.PADDOCK_TEST_PACKAGE = folder;
  return () => rmSync(folder, { recursive: true, force: true });
}

let sharedBuild = null;

/** A first start copies the package into the state folder. Hard links to one such copy spare each test that work. */
export function lendBuild(state) {
  if (process.platform !== 'linux' || existsSync(state)) return;
  const builds = join(process.env.PADDOCK_TEST_PACKAGE, 'builds');
  sharedBuild ??= join(builds, installBuild(process.env.PADDOCK_TEST_PACKAGE, builds));
  mkdirSync(join(state, 'builds'), { recursive: true, mode: 0o700 });
  execFileSync('cp', ['-al', sharedBuild, join(state, 'builds')]);
}
