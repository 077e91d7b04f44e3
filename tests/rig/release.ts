// Builds an earlier release from the repository's history, with this checkout's dependencies.

import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT } from './package.ts';

export const RELEASES = { '0.1.0': '38b23ba3edddbaaf0edc20e49e024692d1f23da2' };

export const hasRelease = (version) =>
  spawnSync('git', ['cat-file', '-e', RELEASES[version]], { cwd: CHECKOUT }).status === 0;

/** Gives the folder of its package, which is kept for the next run. */
export function buildRelease(version) {
  const releases = join(CHECKOUT, '.cache', 'releases');
  const folder = join(releases, version);
  if (existsSync(folder)) return folder;
  mkdirSync(releases, { recursive: true });
  const draft = mkdtempSync(`${folder}-`);
  execFileSync('sh', ['-c', 'git archive "$0" | tar -x -C "$1"', RELEASES[version], draft], { cwd: CHECKOUT });
  symlinkSync(join(CHECKOUT, 'node_modules'), join(draft, 'node_modules'));
  const build = ['--import', 'tsx', 'scripts/build.ts', '--out', join(draft, 'dist'), '--skip-web'];
  execFileSync(process.execPath, build, { cwd: draft });
  renameSync(draft, folder);
  return folder;
}
