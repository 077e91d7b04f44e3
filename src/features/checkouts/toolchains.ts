// Works out how a project is set up, checked and run, from the files that it commits. The files only choose among
// fixed commands: none of their text becomes part of one.

import * as z from 'zod';
import type { WorktreeSettings } from '../../protocol/config.ts';

export type Commands = Pick<WorktreeSettings, 'setup' | 'check' | 'run'>;

/** In the order that make tries them. */
const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'] as const;

export const TELLING_FILES = [
  'package.json',
  'package-lock.json',
  'npm-shrinkwrap.json',
  'pnpm-lock.yaml',
  'yarn.lock',
  'bun.lock',
  'bun.lockb',
  'uv.lock',
  'poetry.lock',
  'Cargo.toml',
  'Cargo.lock',
  'go.mod',
  'Gemfile',
  'Rakefile',
  '.rspec',
  'bin/rails',
  ...MAKEFILES,
] as const;

export type FileName = (typeof TELLING_FILES)[number];

/** The text of those that the project has. */
export type ProjectFiles = Partial<Record<FileName, string>>;

const LOCKFILES = {
  pnpm: ['pnpm-lock.yaml'],
  yarn: ['yarn.lock'],
  bun: ['bun.lock', 'bun.lockb'],
  npm: ['package-lock.json', 'npm-shrinkwrap.json'],
} as const;
type Manager = keyof typeof LOCKFILES;

const MANAGERS = Object.keys(LOCKFILES) as Manager[];

const table = z.record(z.string(), z.string().catch('')).catch({});
const manifest = z.object({
  packageManager: z.string().catch(''),
  scripts: table,
  dependencies: table,
  devDependencies: table,
});

export function manifestIn(text: string | undefined) {
  try {
    return manifest.parse(JSON.parse(text ?? ''));
  } catch {
    return undefined;
  }
}

function lockedInstall(manager: Manager, files: ProjectFiles): string {
  if (manager === 'npm') return 'npm ci';
  const isBerry = manager === 'yarn' && /^__metadata:/m.test(files['yarn.lock'] ?? '');
  return `${manager} install ${isBerry ? '--immutable' : '--frozen-lockfile'}`;
}

function node(files: ProjectFiles): Commands {
  const found = manifestIn(files['package.json']);
  if (!found) return {};
  const { packageManager, scripts, dependencies, devDependencies } = found;
  const isLocked = (manager: Manager) => LOCKFILES[manager].some((name) => name in files);
  const manager = MANAGERS.find((name) => packageManager.startsWith(`${name}@`)) ?? MANAGERS.find(isLocked) ?? 'npm';
  // A project that commits no lockfile would find a new one in each task's changes.
  const install = manager === 'npm' ? 'npm install --no-package-lock' : `${manager} install`;
  const needsInstall = Object.keys({ ...dependencies, ...devDependencies }).length > 0;
  const test = scripts.test?.trim() ?? '';
  // A check has a terminal, where these would watch for changes and never end.
  const watches = /\bvitest\b(?! run\b)|\breact-scripts test\b/.test(test);
  // `bun test` is Bun's own runner, and not the script.
  const check = `${watches ? 'CI=true ' : ''}${manager === 'bun' ? 'bun run' : manager} test`;
  const server = ['dev', 'serve', 'start'].find((name) => scripts[name]);
  return {
    setup: isLocked(manager) ? lockedInstall(manager, files) : needsInstall ? install : undefined,
    check: test && !test.includes('no test specified') ? check : undefined,
    run: server && `${manager} run ${server}`,
  };
}

function python(files: ProjectFiles): Commands {
  const [tool, setup] = 'uv.lock' in files ? ['uv', 'uv sync --locked'] : ['poetry', 'poetry install'];
  const lock = files['uv.lock'] ?? files['poetry.lock'];
  if (lock === undefined) return {};
  return { setup, check: /^name = "pytest"/m.test(lock) ? `${tool} run pytest` : undefined };
}

const rust = (files: ProjectFiles): Commands =>
  'Cargo.toml' in files
    ? { setup: 'Cargo.lock' in files ? 'cargo fetch --locked' : undefined, check: 'cargo test' }
    : {};

const go = (files: ProjectFiles): Commands =>
  'go.mod' in files ? { setup: 'go mod download', check: 'go test ./...' } : {};

function ruby(files: ProjectFiles): Commands {
  if (!('Gemfile' in files)) return {};
  const isRails = 'bin/rails' in files;
  const checks: [boolean, string][] = [
    ['.rspec' in files, 'bundle exec rspec'],
    [isRails, 'bin/rails test'],
    [/TestTask|^\s*task[ (]+:?test\b/m.test(files.Rakefile ?? ''), 'bundle exec rake test'],
  ];
  const check = checks.find(([applies]) => applies)?.[1];
  return { setup: 'bundle install', check, run: isRails ? 'bin/rails server' : undefined };
}

function makeCheck(files: ProjectFiles): string | undefined {
  const makefile = MAKEFILES.map((name) => files[name]).find((text) => text !== undefined) ?? '';
  // A rule, and not a variable, a comment or a line of a recipe.
  const rules = [...makefile.matchAll(/^([^\s:=#][^:=#\n]*):(?!:*=)/gm)];
  const targets = rules.flatMap(([, names = '']) => names.split(/\s+/));
  const target = ['test', 'check'].find((name) => targets.includes(name));
  return target && `make ${target}`;
}

/** A project in several languages gets the commands of each. A Makefile's target stands for all their checks. */
export function commandsFor(files: ProjectFiles): Commands {
  const found = [python, rust, go, ruby, node].map((toolchain) => toolchain(files));
  const all = (name: keyof Commands) => found.flatMap((commands) => commands[name] ?? []);
  return {
    setup: all('setup').join(' && ') || undefined,
    check: makeCheck(files) ?? (all('check').join(' && ') || undefined),
    run: all('run')[0],
  };
}
