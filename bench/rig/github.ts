import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT } from '../checkout.ts';
import type { Scratch } from './scratch.ts';

/** Makes the tests' stand-in for GitHub a project's `origin`. The real gh then talks to a socket in the scratch folder. */
export async function startMockForge(scratch: Scratch, project: string): Promise<void> {
  // The tests have no types, so the compiler must not follow this.
  const { startGitHub, GITHUB_ENV } = await import(join(CHECKOUT, 'tests/rig/github.ts'));
  await startGitHub({ root: scratch.home, home: scratch.home, project }, (close: () => void) => scratch.onClose(close));
  Object.assign(scratch.env, GITHUB_ENV);
  for (const [name, value] of Object.entries(GITHUB_ENV))
    appendFileSync(scratch.path('.profile'), `export ${name}=${value}\n`);
}
