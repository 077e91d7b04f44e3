// Works out which tracked files a suggested set-up reads. Naming too few would have merges checked against an old build.

import { basename } from 'node:path';
import { type FileName, manifestIn, type ProjectFiles, TELLING_FILES } from './toolchains.ts';

/** What each install reads, by the file that tells of it. */
const INSTALL_FILES: Partial<Record<FileName, string[]>> = {
  'package.json': ['**/package.json', '.npmrc'],
  'package-lock.json': ['package-lock.json'],
  'npm-shrinkwrap.json': ['npm-shrinkwrap.json'],
  'pnpm-lock.yaml': ['pnpm-*.yaml', 'patches'],
  'yarn.lock': ['yarn.lock', '.yarn*'],
  'bun.lock': ['bun.lock', 'bunfig.toml', 'patches'],
  'bun.lockb': ['bun.lockb', 'bunfig.toml', 'patches'],
  'uv.lock': ['**/pyproject.toml', 'uv.lock', '.python-version'],
  'poetry.lock': ['**/pyproject.toml', 'poetry.lock'],
  'Cargo.toml': ['**/Cargo.toml', 'Cargo.lock'],
  'go.mod': ['go.mod', 'go.sum'],
  Gemfile: ['Gemfile*', '*.gemspec', '.ruby-version'],
};

/** With one of these, installing a Python project compiles it. */
const PYTHON_BUILDS = ['setup.py', 'build.py', 'hatch_build.py', 'Cargo.toml', 'CMakeLists.txt', 'meson.build'];

/** The files that say whether an install builds something. They count at any depth, as it covers a workspace's packages. */
export const BUILD_FILES = ['package.json', 'binding.gyp', ...PYTHON_BUILDS];

function installReadsSources(manifest: string): boolean {
  const { scripts = {}, dependencies = {}, devDependencies = {} } = manifestIn(manifest) ?? {};
  const packages = Object.entries({ ...dependencies, ...devDependencies });
  const runsScript = Object.entries(scripts).some(
    ([name, line]) => /^(pre|post)?(install|prepare)$|^prepublish$/.test(name) && !/^husky( install)?$/.test(line),
  );
  // Prisma generates its client from the project's schema as it is installed.
  return runsScript || packages.some(([name, version]) => name === '@prisma/client' || version.startsWith('file:'));
}

/** Null if the set-up may also build something from the sources. `builds` has the text of each of `BUILD_FILES`, by path. */
export function setupFilesFor(files: ProjectFiles, builds: Record<string, string>): string[] | null {
  const isNode = 'package.json' in files;
  const isPython = 'uv.lock' in files || 'poetry.lock' in files;
  const buildsSources = Object.entries(builds).some(([path, text]) => {
    const name = basename(path);
    if (PYTHON_BUILDS.includes(name)) return isPython;
    return isNode && (name === 'binding.gyp' || installReadsSources(text));
  });
  if (buildsSources) return null;
  return [...new Set(TELLING_FILES.flatMap((name) => (name in files && INSTALL_FILES[name]) || []))];
}
